import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintStream;
import javax.tools.ToolProvider;

/**
 * Runs javac for each request, as a Resident of package sandbox. A request is the arguments, with NUL between them.
 * A reply is the exit status in one byte, and then the log. Every run has a new compiler, with its own symbols and files.
 */
public class ResidentCompiler {
    public static void main(String[] unused) throws IOException {
        DataInputStream requests = new DataInputStream(System.in);
        DataOutputStream replies = new DataOutputStream(System.out);
        while (true) {
            byte[] request;
            try {
                request = new byte[requests.readInt()];
            } catch (EOFException end) {
                Runtime.getRuntime().halt(0);
                return;
            }
            requests.readFully(request);
            ByteArrayOutputStream log = new ByteArrayOutputStream();
            System.setOut(new PrintStream(log));
            System.setErr(System.out);
            int status = ToolProvider.getSystemJavaCompiler().run(null, log, log, new String(request, "UTF-8").split("\0"));
            replies.writeInt(1 + log.size());
            replies.writeByte(status);
            log.writeTo(replies);
            replies.flush();
        }
    }
}
