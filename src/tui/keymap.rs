//! The one table of commands. It feeds the keymap, the hints, the help and docs/keys.md.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::document::Direction::{Backward, Forward};
use crate::live::Variant;
use crate::view::Action::{self, *};
use crate::view::LiveAction;

pub(super) struct Group {
    pub(super) title: &'static str,
    pub(super) commands: &'static [Command],
}

/// One line of the help: actions that are described together, each with its keys.
pub(super) struct Command {
    pub(super) bindings: &'static [(Action, &'static str)],
    pub(super) help: &'static str,
}

const fn command(bindings: &'static [(Action, &'static str)], help: &'static str) -> Command {
    Command { bindings, help }
}

/// Keys for one action are separated by blanks; the first is the one that hints show.
#[rustfmt::skip]
pub(super) const GROUPS: &[Group] = &[
    Group { title: "Follow", commands: &[
        command(&[(Follow, "Enter")], "follow what is here: open a fold, descend into a call, go to a definition, or list uses"),
        command(&[(Ascend, "Backspace")], "ascend to the call site; with no descent, undo the last jump"),
        command(&[(History(Backward), "Ctrl-o"), (History(Forward), "Ctrl-n")], "back and forward through all jumps"),
        command(&[(Definition, "gd")], "definition; for a variable or a Phi, what sets it; for a frame, its IR"),
        command(&[(Uses, "gr")], "uses, without mentions in comments and block facts"),
        command(&[(CallSites, "c")], "this function's calls, to descend into"),
        command(&[(Callers, "C")], "this function's callers, as a tree"),
    ] },
    Group { title: "Explain", commands: &[
        command(&[(Problem(Forward), "]e"), (Problem(Backward), "[e")], "next and previous problem, by rank"),
        command(&[(Problems, "e")], "list the problems"),
        command(&[(ToggleCosts, "gc")], "count allocations, bounds checks and calls in loops as problems"),
        command(&[(Why, "w")], "why: go to where this problem or value starts, and show the chain"),
        command(&[(Slice(Backward), "gb"), (Slice(Forward), "gf")], "show only what feeds this value; what it feeds"),
        command(&[(Details, "i")], "inspect in full: types whole and indented, the inlining stack, the block"),
        command(&[(ToggleGraph, "V")], "the graph of blocks; there, j and k follow edges, and h and l choose one"),
    ] },
    Group { title: "Source", commands: &[
        command(&[(ToggleSource, "S")], "show or hide the source code"),
        command(&[(StatementsOfLine, "gl")], "the statements of this source line"),
        command(&[(EnterInlined, "gi")], "descend into the inlined frame that this statement is in"),
        command(&[(ToggleInlined, "zi")], "close or open all inlined frames"),
        command(&[(PointAtSource, "P")], "say which line of which source file this line of the dump is"),
        command(&[(Edit, "E")], "open $EDITOR on the source line"),
    ] },
    Group { title: "Move", commands: &[
        command(&[(Line(Forward), "j Down"), (Line(Backward), "k Up")], "down and up; a count repeats this and most other moves"),
        command(&[(HalfPage(Forward), "Ctrl-d"), (HalfPage(Backward), "Ctrl-u")], "half a page down and up"),
        command(&[(Page(Forward), "Ctrl-f PgDn"), (Page(Backward), "Ctrl-b b PgUp")], "a page down and up"),
        command(&[(End(Backward), "gg Home"), (End(Forward), "G End")], "first and last line"),
        command(&[(GoToLine, ":")], "go to a line of the file"),
        command(&[(Token(Backward), "h Left"), (Token(Forward), "l Right")], "previous and next name on the line"),
        command(&[(LineEnd(Backward), "0"), (LineEnd(Forward), "$")], "start and end of the line"),
        command(&[(Pan(Backward), "zh"), (Pan(Forward), "zl")], "scroll sideways"),
        command(&[(Unit(Forward), "]]"), (Unit(Backward), "[[")], "next and previous function or thread"),
        command(&[(Part(Forward), "}"), (Part(Backward), "{")], "next and previous block or frame"),
    ] },
    Group { title: "Search", commands: &[
        command(&[(Search(Forward), "/")], "search by regular expression; capitals make case matter"),
        command(&[(RepeatSearch(Forward), "n"), (RepeatSearch(Backward), "N")], "next and previous match"),
        command(&[(Mention(Forward), "*"), (Mention(Backward), "#")], "next and previous mention of this very name"),
        command(&[(Find, "f")], "find a function or thread by part of its name"),
    ] },
    Group { title: "Compare", commands: &[
        command(&[(Change(Forward), "]c"), (Change(Backward), "[c")], "next and previous change"),
        command(&[(Pass(Forward), "]p"), (Pass(Backward), "[p")], "next and previous pass that changed this function, in a log"),
        command(&[(PassesOfStatement, "p")], "the passes that created, changed, moved and removed this statement"),
        command(&[(Mark, "m"), (CompareWithMarked, "D")], "mark this unit; compare the marked unit with this one, else the file with what it was before r"),
        command(&[(ToggleColumns, "U")], "one column or two"),
        command(&[(ToggleRenumbering, "=")], "spell the new side with the old side's names"),
        command(&[(ToggleTextDiff, "T")], "compare the text, not the structure"),
        command(&[(ToggleDebugLocations, "L")], "count source locations as changes"),
    ] },
    Group { title: "Backtraces", commands: &[
        command(&[(Action::Group(Forward), "]g"), (Action::Group(Backward), "[g")], "next and previous group of threads with one stack"),
        command(&[(MergeStacks, "t")], "all stacks as one tree; pressed again, from the other end"),
        command(&[(Locks, "K")], "the locks that threads wait for, and their owners"),
        command(&[(FilterThreads, "&")], "keep the threads that match a pattern; after a !, the others"),
        command(&[(Trend, "v")], "this variable in each call of its function, as down a recursion"),
        command(&[(ToggleAbsent, "o")], "hide or show variables that are optimized out"),
        command(&[(ToggleFindings, "s")], "hide or show the findings"),
    ] },
    Group { title: "Live Julia", commands: &[
        command(&[(Live(LiveAction::Optimise), "Jo")], "optimised or not"),
        command(&[(Live(LiveAction::Fresh), "Jf")], "inferred afresh, or with the process's cache"),
        command(&[(Live(LiveAction::CompareWithFresh), "X")], "compare what the cache gives with fresh inference"),
        command(&[(Live(LiveAction::DebugInfo), "Jd")], "with or without debug info"),
        command(&[(Live(LiveAction::Effects), "Je")], "with or without effects and exception types"),
        command(&[(Live(LiveAction::Costs), "Ji")], "with or without inlining costs"),
        command(&[(Live(LiveAction::Typed), "JT"), (Live(LiveAction::Show(Variant::Source)), "JS")], "typed IR; the method's source"),
        command(&[(Live(LiveAction::Show(Variant::Llvm)), "JL"), (Live(LiveAction::Show(Variant::Native)), "JN")], "LLVM IR; native code"),
        command(&[(Live(LiveAction::ToggleLog), "Jl"), (Live(LiveAction::WholeLog), "Ja")], "hide or show what Julia printed; all of it"),
    ] },
    Group { title: "View", commands: &[
        command(&[(ToggleFold, "Space za")], "open or close a fold"),
        command(&[(CloseAround, "zc")], "close the fold around this row"),
        command(&[(CloseFolds, "zM")], "close all blocks; pressed again, all units"),
        command(&[(OpenFolds, "zR")], "open all folds"),
        command(&[(Hide, "H")], "hide or show each kind of noise"),
        command(&[(Depth(Forward), ">"), (Depth(Backward), "<")], "show more or less of long types, template arguments and paths"),
        command(&[(ToggleWrap, "W")], "wrap long lines"),
        command(&[(ToggleOriginal, "R")], "show the text as it was saved, with nothing folded or hidden"),
        command(&[(ToggleOutline, "O")], "hide or show the outline"),
        command(&[(SwitchPane, "Tab")], "switch pane; in the outline, l and h go into and out of a unit, and Space folds a loop"),
        command(&[(Reload, "r")], "reload a file that has changed, or the files of a running Julia"),
        command(&[(FollowFile, "F")], "stay at the end of a growing file or pipe, until the next key"),
        command(&[(Help, "?")], "this help"),
        command(&[(Cancel, "Esc Ctrl-c")], "close a list, stop what is running, clear the search's marks, or leave a slice or comparison"),
        command(&[(Quit, "q")], "close a list, else quit"),
    ] },
];

impl Command {
    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.bindings.iter().flat_map(|(_, keys)| keys.split(' '))
    }
}

/// Each key sequence with its action.
pub(super) fn bindings() -> impl Iterator<Item = (&'static str, Action)> {
    let bound = GROUPS.iter().flat_map(|group| group.commands).flat_map(|command| command.bindings);
    bound.flat_map(|&(action, keys)| keys.split(' ').map(move |keys| (keys, action)))
}

pub(super) fn key_for(action: Action) -> &'static str {
    bindings().find(|&(_, bound)| bound == action).map_or("", |(keys, _)| keys)
}

/// A key as the table spells it.
pub(super) fn name_of(key: KeyEvent) -> String {
    let name = match key.code {
        KeyCode::Char('h') if key.modifiers == KeyModifiers::CONTROL => {
            return "Backspace".to_owned();
        }
        KeyCode::Char('j') if key.modifiers == KeyModifiers::CONTROL => return "Enter".to_owned(),
        KeyCode::Char(' ') => "Space".to_owned(),
        KeyCode::Char(character) => character.to_string(),
        KeyCode::PageDown => "PgDn".to_owned(),
        KeyCode::PageUp => "PgUp".to_owned(),
        other => format!("{other:?}"),
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) { format!("Ctrl-{name}") } else { name }
}

/// The keys typed so far towards a command.
#[derive(Default)]
pub(super) struct Pending {
    count: Option<usize>,
    prefix: String,
    since: Option<Instant>,
}

pub(super) enum Typed {
    Command(Action, Option<usize>),
    Incomplete,
    Unbound(String),
}

impl Pending {
    pub(super) fn add(&mut self, name: &str) -> Typed {
        if let (Ok(digit), "") = (name.parse::<usize>(), self.prefix.as_str())
            && (digit > 0 || self.count.is_some())
        {
            self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit));
            return Typed::Incomplete;
        }
        let Self { count, prefix, .. } = std::mem::take(self);
        let keys = if name == "Esc" { name.to_owned() } else { prefix + name };
        if let Some((_, action)) = bindings().find(|&(bound, _)| bound == keys) {
            return Typed::Command(action, count);
        }
        // Sequences are two characters long; longer entries are the names of keys.
        if keys.len() == 1
            && bindings()
                .any(|(bound, _)| bound.len() == 2 && bound != "Up" && bound.starts_with(&keys))
        {
            *self = Self { count, prefix: keys, since: Some(Instant::now()) };
            return Typed::Incomplete;
        }
        Typed::Unbound(keys)
    }

    pub(super) fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Whether the user seems unsure how to go on.
    pub(super) fn has_lingered(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() > Duration::from_millis(400))
    }

    pub(super) fn shown(&self) -> String {
        self.count.map(|count| count.to_string()).unwrap_or_default() + &self.prefix
    }
}
