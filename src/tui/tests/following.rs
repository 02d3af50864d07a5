use super::*;

const MODULE: &str = "%pair = type { i8, i8 }
@count = global i32 0
define i32 @f(i32 %n) #0 {
entry:
  %1 = load i32, ptr @count, !range !3
  %12 = alloca %pair ; unlike %1
  br label %loop
loop: ; preds = %entry, %loop
  %i = phi i32 [ %1, %entry ], [ %next, %loop ]
    #dbg_value(i32 %1, !3)
  %next = add i32 %i, %n
  store i32 %1, ptr @count
  br label %loop
}
attributes #0 = { nounwind }
!3 = !{i32 0, i32 9}
";

#[track_caller]
fn check(text: &str, from: &str, definition: &str) {
    Browser::of(text).at(from).press("gd").is_on(definition);
}

#[test]
fn llvm_definitions() {
    check(MODULE, "%1, %entry", "‸%1 = load");
    check(MODULE, "%next, %loop", "‸%next = add");
    check(MODULE, "%entry ]", "‸entry:");
    Browser::of(MODULE).at("%i, %n").press("lgd").is_on("(i32 ‸%n)");
    check(MODULE, "@count,", "‸@count = global");
    check(MODULE, "%pair ;", "‸%pair = type");
    check(MODULE, "!3", "‸!3 = !{");
    check(MODULE, "#0 {", "attributes ‸#0");
}

#[test]
fn uses_leave_out_comments_and_debug_records() {
    let mut browser = Browser::of(MODULE);
    browser.at("%1 = load").press("<Enter>").shows("%1: 2 uses");
    browser.press("j<Enter>").is_on("store i32 ‸%1");
    browser.press("lgr").shows("count: 2 uses");
}

#[test]
fn star_visits_this_very_value() {
    let mut browser = Browser::of(MODULE);
    browser
        .at("%1 = load")
        .press("*")
        .is_on("[ ‸%1, %entry")
        .press("**")
        .is_on("store i32 ‸%1")
        .press("*")
        .is_on("‸%1 = load");
    browser.press("#").is_on("store i32 ‸%1");
}

#[test]
fn julia_arguments_slots_and_phi_inputs() {
    let forms = dump("julia-1.12-forms.txt");
    Browser::of(&forms).at("(1, repeats)").press("lgd").is_on("‸repeats::Int64");
    let mut browser = Browser::of(&forms);
    browser
        .at("= total::")
        .press("lgd")
        .shows("total is set in 2 places")
        .press("<Enter>")
        .is_on("(‸total = 0.0)");
    let tree = dump("orders-julia.txt");
    check(&tree, "#13 => %19", "‸13 ┄");
    check(&tree, "%19, #9", "‸%19 =");
    check(&tree, "repeats, #3", "Order, ‸repeats::Int64) @");
}

#[test]
fn a_block_is_used_by_the_one_that_falls_into_it() {
    Browser::example("orders-julia.txt")
        .at("16 ─")
        .press("gr")
        .shows("#16: 1 use")
        .press("<Enter>")
        .is_on("goto #17 if not %32");
}

#[test]
fn dfg_upsilons_phis_and_structures() {
    let mut browser = Browser::example("particles-dfg.txt");
    browser.at("^").press("<Enter>").is_on("\tPhi(").shows("fed by");
    browser.press("gd").shows("is set in 2 places").press("<Enter>").is_on("‸^");
    browser.at("Structure %").press("l<Enter>").is_on("‸%").is_on(" = 0x");
}

#[test]
fn a_number_from_another_print_is_not_followed() {
    let log = "*** IR Dump At Start ***\n@g = global i8 0\n!1 = !{}\n*** IR Dump After A on f ***\ndefine void @f() {\n  load i8, ptr @g\n  store i8 0, ptr @g, !x !1\n}\n";
    let mut browser = Browser::of(log);
    browser
        .at("@g, !x")
        .press("lgd")
        .shows("!1 is not defined in this print")
        .press("hgd")
        .is_on("‸@g = global");
}

#[test]
fn jumps_go_back_and_forward() {
    let mut browser = Browser::of(MODULE);
    browser.at("%next, %loop").press("gdlgd").is_on("‸%i = phi");
    browser
        .press("<BS>")
        .is_on("add i32 ‸%i")
        .press("<C-o>")
        .is_on("[ ‸%next")
        .press("<C-n><C-n>")
        .is_on("‸%i = phi");
    browser.press("<C-n>").shows("No later place");
}

#[test]
fn the_mouse_selects_follows_folds_and_scrolls() {
    let click = MouseEventKind::Down(crossterm::event::MouseButton::Left);
    let mut browser = Browser::of(MODULE);
    let name = browser.place_of("%next, %loop");
    browser.mouse(click, name).is_on("[ ‸%next").mouse(click, name).is_on("‸%next = add");
    let (column, row) = browser.place_of("loop: ;");
    browser.mouse(click, (column - 2, row)).shows("loop:  4 statements");
    let mut browser = Browser::example("orders-julia.txt");
    let entry = browser.place_of("steps(Int64)");
    browser.mouse(MouseEventKind::ScrollDown, (60, 9)).hides("from invoice");
    browser.mouse(click, entry).is_on("MethodInstance for steps");
}
