// A clone has its shared headers here.
