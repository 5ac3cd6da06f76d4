<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gavel" tests="26" failures="7" errors="0" skipped="6" time="6.420">
<testsuite name="Sum: src/right.cpp" tests="6" failures="2" errors="0" skipped="0" time="0.002">
 <testcase classname="Sum.src/right_cpp" name="slower" time="0.000"><failure type="slower" message="slower: 2.1 times the CPU time">slower: 2.1 times the CPU time</failure></testcase>
 <testcase classname="Sum.src/right_cpp" name="larger" time="0.000"><failure type="larger" message="larger: 40% more memory">larger: 40% more memory</failure></testcase>
 <testcase classname="Sum.src/right_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 1" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 2" time="0.001"/>
 <testcase classname="Sum.src/right_cpp" name="case 3" time="0.001"/>
</testsuite>
<testsuite name="Sum: src/brute_force_with_a_long_name.cpp" tests="4" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 0" time="0.000"><system-out>allowed: TLE: stopped</system-out></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 1" time="0.000"><system-out>allowed: TLE: stopped</system-out></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 2" time="0.000"><system-out>allowed: TLE: stopped</system-out></testcase>
 <testcase classname="Sum.src/brute_force_with_a_long_name_cpp" name="case 3" time="0.000"><skipped message="not run">not run</skipped></testcase>
</testsuite>
<testsuite name="Sum: src/漢字.cpp" tests="4" failures="1" errors="0" skipped="1" time="0.001">
 <testcase classname="Sum.src/漢字_cpp" name="case 2" time="0.000"><failure type="WA" message="broke: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;">broke: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;

input
  1 2
  3 4

diff (- expected, + got)
     9  3
  - 10  100 200 300 400 500 600 700 7
  + 10  100 200 300 400 500 600 700 8

stderr
  debugging</failure></testcase>
 <testcase classname="Sum.src/漢字_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/漢字_cpp" name="case 1" time="0.000"><skipped message="known failure: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;">known failure: WA: line 10, column 29: expected &quot;7&quot;, got &quot;8&quot;</skipped></testcase>
 <testcase classname="Sum.src/漢字_cpp" name="case 3" time="0.001"/>
</testsuite>
<testsuite name="Sum: src/mended.cpp" tests="5" failures="0" errors="0" skipped="1" time="0.002">
 <testcase classname="Sum.src/mended_cpp" name="case 0" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 1" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 2" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="case 3" time="0.001"/>
 <testcase classname="Sum.src/mended_cpp" name="solution" time="0.000"><skipped message="known failure: AC: expected WA">known failure: AC: expected WA</skipped></testcase>
</testsuite>
<testsuite name="Sum: src/typo.cpp" tests="1" failures="1" errors="0" skipped="0" time="0.000">
 <testcase classname="Sum.src/typo_cpp" name="solution" time="0.000"><failure type="new" message="new: it is CE">new: it is CE

log
  typo.cpp:1:1: error: no
      1 | itn main</failure></testcase>
</testsuite>
<testsuite name="Sum: src/other.rs" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Sum.src/other_rs" name="solution" time="0.000"><skipped message="rustc is not installed">rustc is not installed</skipped></testcase>
</testsuite>
<testsuite name="Board: src/value.cpp" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Board.src/value_cpp" name="case 0" time="0.000"><skipped message="known failure: WA: expected 2, got 3">known failure: WA: expected 2, got 3</skipped></testcase>
</testsuite>
<testsuite name="Board: src/crash.cpp" tests="1" failures="0" errors="0" skipped="1" time="0.000">
 <testcase classname="Board.src/crash_cpp" name="case 0" time="0.000"><skipped message="known failure: RE: exit code 10">known failure: RE: exit code 10</skipped></testcase>
</testsuite>
<testsuite name="Sum" tests="2" failures="2" errors="0" skipped="0" time="0.000">
 <testcase classname="Sum" name="case 4" time="0.000"><failure type="vanished" message="vanished: cases 4, 5 are gone">vanished: cases 4, 5 are gone</failure></testcase>
 <testcase classname="Sum" name="case 5" time="0.000"><failure type="vanished" message="vanished: cases 4, 5 are gone">vanished: cases 4, 5 are gone</failure></testcase>
</testsuite>
<testsuite name="Sum: src/old.py" tests="1" failures="1" errors="0" skipped="0" time="0.000">
 <testcase classname="Sum.src/old_py" name="solution" time="0.000"><failure type="vanished" message="vanished: it is gone">vanished: it is gone</failure></testcase>
</testsuite>
</testsuites>
