use super::*;
use crate::tui::theme::{Element, Theme};

fn function(name: &str, constants: impl IntoIterator<Item = u32>) -> String {
    let stores: String = constants
        .into_iter()
        .map(|constant| format!("  store i32 {constant}, ptr %{name}\n"))
        .collect();
    format!("define void @{name}(ptr %{name}) {{\n{stores}}}\n")
}

fn compare(old: &[String], new: &[String]) -> Browser {
    let mut browser = Browser::new(View::compare(Browser::pair(&old.concat(), &new.concat())));
    browser.resize(160, 30);
    browser
}

fn marked(browser: &Browser, element: Element) -> String {
    let background = Theme::load(true).unwrap().of(element).bg.unwrap();
    browser
        .buffer()
        .content
        .iter()
        .filter(|cell| cell.bg == background)
        .map(|cell| cell.symbol())
        .collect()
}

#[test]
fn units_pair_by_name_and_only_changed_tokens_are_marked() {
    let old = [function("a", [1, 2]), function("gone", [5]), function("b", [3])];
    let mut browser =
        compare(&old, &[function("b", [3]), function("fresh", [6]), function("a", [1, 77])]);
    browser.shows("1 changed · 1 added · 1 removed").shows("b  1 block · 3 lines · same");
    assert_eq!(
        (marked(&browser, Element::Removed), marked(&browser, Element::Added)),
        ("2".to_owned(), "77".to_owned())
    );
    assert_eq!(browser.place_of("store i32 2,").1, browser.place_of("store i32 77,").1);
}

#[test]
fn changes_are_stepped_through_and_the_rest_folds() {
    let changed =
        (0..100).map(|constant| if constant % 40 == 10 { constant + 1000 } else { constant });
    let mut browser = compare(&[function("a", 0..100)], &[function("a", changed)]);
    browser
        .is_on("i32 10,")
        .shows("33 unchanged lines")
        .press("]c")
        .is_on("i32 50,")
        .press("]c]c")
        .is_on("i32 90,")
        .shows("No change below");
    browser.press("2[c<Tab>").is_on("i32 1010,").press("4j<Enter>").shows("i32 20,");
    browser.press("zRG");
    assert_eq!(
        browser.lines().iter().filter(|line| line.matches("store i32 99,").count() == 2).count(),
        1
    );
}

#[test]
fn two_lone_functions_pair_whatever_their_names() {
    compare(&[function("f_1", [1])], &[function("f_2", [1])]).shows("1 changed");
}

#[test]
fn equal_files_say_so() {
    compare(&[function("a", [1])], &[function("a", [1])]).shows("The two files are the same");
}

#[test]
fn a_descent_takes_both_sides() {
    let mut browser = compare(&[dump("cart-before.ll")], &[dump("cart-after.ll")]);
    browser.press("j<Enter>").shows("› shop::discounted");
    assert_eq!(browser.lines().iter().filter(|line| line.matches("sdiv").count() == 2).count(), 1);
}
