<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gavel" tests="1" failures="0" errors="1" skipped="0" time="0.000">
<testsuite name="gavel" tests="1" failures="0" errors="1" skipped="0" time="0.000">
 <testcase classname="gavel" name="run" time="0.000"><error type="error" message="judge.yaml:3: unknown key &quot;tiem&quot; in limits">judge.yaml:3: unknown key &quot;tiem&quot; in limits

log
  cases/a.jsonl:12: 100% wrong
  cases/b: it is empty</error></testcase>
</testsuite>
</testsuites>
