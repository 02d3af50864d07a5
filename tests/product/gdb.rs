use crate::support::*;

fn frames(text: &str, fields: &str) -> Vec<String> {
    table(members(&units(&format!("Thread 1 (LWP 7):\n{text}"))[0], "frames"), fields)
}

#[test]
fn threads_from_gdb() {
    let units = units(&dump("pipeline-gdb.txt"));
    assert_eq!(table(&units, "name").concat(), "987654321");
    let ours: Vec<_> = members(&units[2], "frames")
        .iter()
        .filter(|frame| frame["source"]["file"] == "./pipeline.c")
        .collect();
    assert_eq!(
        table(ours, "function args locals")[3..],
        ["split | [job size] | [half]", "busy_worker | [unused] | [job]"]
    );
}

#[test]
fn names_and_values_hold_what_looks_like_syntax() {
    let text = "#0  ns::operator< <long> (a=a@entry=1, why=0x1 \"x) at y.c:1, z=2\", c=41 ')', n=2, n@entry=3) at a b.cpp:5\n\
        #1  0x0000555555555100 in (anonymous namespace)::f(int)::{lambda()#1}::operator()() const (v=std::pair<A, B> = {...}) at /x (86)/a.cpp:9\n\
        #2  <signal handler called>\n#3  0x00007ffff7a00000 in ?? () from /lib/libc.so.6\n";
    assert_eq!(
        frames(text, "function args source library"),
        [
            "ns::operator< <long> | [a why c n] | a b.cpp:5 | -",
            "(anonymous namespace)::f(int)::{lambda()#1}::operator()() const | [v] | /x (86)/a.cpp:9 | -",
            "<signal handler called> | [] | - | -",
            "- | [] | - | /lib/libc.so.6",
        ]
    );
}

#[test]
fn wrapped_frames_and_pretty_locals_with_and_without_indentation() {
    let text = "#0  f (\n    a=1, \n    b=2)\n    at a.c:3\n        s = {\n          x = \"}\",\n          y = 2\n        }\n        at = 4\n#1  g () at a.c:9\nNo locals.\n";
    for text in [text.to_owned(), each_line(text, |_, line| line.trim_start().to_owned())] {
        assert_eq!(
            frames(&text, "function args source locals"),
            ["f | [a b] | a.c:3 | [s at]", "g | [] | a.c:9 | []"]
        );
    }
}

#[test]
fn a_warning_inside_the_last_frames_value_does_not_end_it() {
    let text = "#0  f () at a.c:3\n        a = {p = warning: RTTI symbol not found\nwarning: RTTI symbol not found\nptr = {q = 1}}\n        b = 2\n";
    assert_eq!(frames(text, "locals"), ["[a b]"]);
}

#[test]
fn the_pager_can_split_a_word() {
    let text = "#0  long_na--Type <RET> for more, q to quit, c to continue without paging--\nme (n=1) at a.c:3\n#1  main () at a.c:--Type <RET> for more, q to quit, c to continue without paging--\n9\n";
    assert_eq!(frames(text, "line function source"), ["2 | long_name | a.c:3", "4 | main | a.c:9"]);
}

#[test]
fn an_echoed_frame_is_no_stack_but_a_backtrace_of_one_frame_is() {
    let text = "#0  f () at a.c:3\n3\t  x = 1;\n(gdb) bt\n#0  f () at a.c:3\n(gdb) frame 0\n#0  f () at a.c:3\n#12 is related (see above)\n";
    assert_eq!(table(&units(text), "name line"), ["- | 4"]);
}

#[test]
fn text_after_the_place_leaves_it_whole() {
    assert_eq!(
        frames("#0  f () at a.c:3Aborted\n#1  g () at a.c:9  <-- here\n", "source"),
        ["a.c:3", "a.c:9"]
    );
}
