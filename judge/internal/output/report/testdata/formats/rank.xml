<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gavel" tests="28" failures="0" errors="1" skipped="10" time="6.420">
<testsuite name="Sum: src/right.cpp" tests="4" failures="0" errors="0" skipped="0" time="0.002">
 <testcase classname="Sum.src/right_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 1" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 2" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 3" time="0.001"/>
</testsuite>
<testsuite name="Sum: src/brute_force_with_a_long_name.cpp" tests="4" failures="0" errors="0" skipped="4" time="0.000">
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 0" time="0.000"><skipped message="only ranked: TLE: stopped">only ranked: TLE: stopped</skipped></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 1" time="0.000"><skipped message="only ranked: TLE: stopped">only ranked: TLE: stopped</skipped></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 2" time="0.000"><skipped message="only ranked: TLE: stopped">only ranked: TLE: stopped</skipped></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 3" time="0.000"><skipped message="not run">not run</skipped></testcase>
</testsuite>
<testsuite name="Sum: src/漢字.cpp" tests="4" failures="0" errors="0" skipped="2" time="0.001">
 <testcase classname="Sum.src/漢字_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/漢字_cpp" name="case 1" time="0.000"><skipped message="only ranked: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;">only ranked: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;</skipped></testcase>
 <testcase classname="Sum.src/漢字_cpp" name="case 2" time="0.000"><skipped message="only ranked: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;">only ranked: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;</skipped></testcase>
 <testcase classname="Sum.src/漢字_cpp" name="case 3" time="0.001"/>
</testsuite>
<testsuite name="Sum: src/mended.cpp" tests="4" failures="0" errors="0" skipped="0" time="0.002">
 <testcase classname="Sum.src/mended_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 1" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 2" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 3" time="0.001"/>
</testsuite>
<testsuite name="Sum: src/typo.cpp" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Sum.src/typo_cpp" name="solution" time="0.000"><skipped message="only ranked: CE: it does not compile">only ranked: CE: it does not compile</skipped></testcase>
</testsuite>
<testsuite name="Sum: src/other.rs" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Sum.src/other_rs" name="solution" time="0.000"><skipped message="rustc is not installed">rustc is not installed</skipped></testcase>
</testsuite>
<testsuite name="Board: src/value.cpp" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Board.src/value_cpp" name="case 0" time="0.000"><skipped message="only ranked: WA: expected 2, got 3">only ranked: WA: expected 2, got 3</skipped></testcase>
</testsuite>
<testsuite name="Board: src/crash.cpp" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Board.src/crash_cpp" name="case 0" time="0.000"><skipped message="only ranked: RE: exit code 10">only ranked: RE: exit code 10</skipped></testcase>
</testsuite>
<testsuite name="Tour: src/right.py" tests="2" failures="0" errors="0" skipped="0" time="0.000">
 <testcase classname="Tour.src/right_py" name="case a" time="0.000"/>
 <testcase classname="Tour.src/right_py" name="case b" time="0.000"/>
</testsuite>
<testsuite name="Tour: src/twin.py" tests="2" failures="0" errors="0" skipped="0" time="0.000">
 <testcase classname="Tour.src/twin_py" name="case a" time="0.000"/>
 <testcase classname="Tour.src/twin_py" name="case b" time="0.000"/>
</testsuite>
<testsuite name="Tour: src/greedy.py" tests="2" failures="0" errors="0" skipped="0" time="0.000">
 <testcase classname="Tour.src/greedy_py" name="case a" time="0.000"/>
 <testcase classname="Tour.src/greedy_py" name="case b" time="0.000"/>
</testsuite>
<testsuite name="Tour: src/unlucky.py" tests="2" failures="0" errors="1" skipped="0" time="0.000">
 <testcase classname="Tour.src/unlucky_py" name="case a" time="0.000"/>
 <testcase classname="Tour.src/unlucky_py" name="case b" time="0.000"><error type="JE" message="JE: the checker crashed">JE: the checker crashed</error></testcase>
</testsuite>
</testsuites>
