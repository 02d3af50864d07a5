//! Times a key to its frame, on a pseudo-terminal, in a dump of two million functions.

use std::cell::RefCell;
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use divan::Bencher;
use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};
use tempfile::TempDir;

const FUNCTIONS: usize = 2_000_000;
const ROWS: u16 = 48;
const COLUMNS: u16 = 160;
const PATIENCE: Duration = Duration::from_secs(30);

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 100, sample_size = 1)]
fn paging(bencher: Bencher) {
    time(bencher, "", &["\x06"]);
}

#[divan::bench(sample_count = 100, sample_size = 1)]
fn from_end_to_end(bencher: Bencher) {
    time(bencher, "", &["G", "gg"]);
}

#[divan::bench(sample_count = 100, sample_size = 1)]
fn descending(bencher: Bencher) {
    time(bencher, ":2\r", &["\r", "\x7F"]);
}

#[divan::bench(sample_count = 100, sample_size = 1)]
fn in_the_outline(bencher: Bencher) {
    time(bencher, "\t", &["j", "\x06", "G", "k", "gg"]);
}

#[divan::bench(sample_count = 100, sample_size = 1)]
fn in_the_finder(bencher: Bencher) {
    time(bencher, "fstep", &["1", "9", "\x7F", "\x7F"]);
}

#[divan::bench(sample_count = 50, sample_size = 1)]
fn while_the_scan_runs(bencher: Bencher) {
    let folder = folder_with_dump();
    let opened = || {
        let mut browser = Browser::open(folder.path());
        browser.press("j");
        browser
    };
    bencher.with_inputs(opened).bench_local_refs(|browser| browser.press("\x06"));
}

fn time(bencher: Bencher, lead_in: &str, keys: &[&str]) {
    let folder = folder_with_dump();
    let browser = RefCell::new(Browser::open(folder.path()));
    browser.borrow_mut().rest(Duration::from_secs(1));
    browser.borrow_mut().send(lead_in);
    let keys = RefCell::new(keys.iter().cycle());
    let next_key = || {
        browser.borrow_mut().rest(Duration::from_millis(30));
        keys.borrow_mut().next().expect("there are keys")
    };
    bencher.with_inputs(next_key).bench_local_values(|key| browser.borrow_mut().press(key));
}

fn folder_with_dump() -> TempDir {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let file = std::fs::File::create(folder.path().join("steps.ll")).expect("it is writable");
    let mut out = BufWriter::new(file);
    for step in 0..FUNCTIONS {
        let callee = FUNCTIONS - 1 - step;
        let body = format!("  %y = call i32 @step{callee}(i32 %x)\n  ret i32 %y");
        writeln!(out, "define i32 @step{step}(i32 %x) {{\n{body}\n}}\n").expect("there is room");
    }
    folder
}

struct Browser {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    terminal: vt100::Parser,
}

impl Browser {
    fn open(folder: &Path) -> Self {
        let size = PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() };
        let pty = native_pty_system().openpty(size).expect("there are pseudo-terminals");
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_irdive"));
        command.args(["--theme", "dark"]);
        command.arg(folder.join("steps.ll"));
        command.env("XDG_CONFIG_HOME", folder);
        command.env("XDG_STATE_HOME", folder);
        let mut reader = pty.master.try_clone_reader().expect("the terminal can be read");
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let mut browser = Self {
            child: pty.slave.spawn_command(command).expect("irdive starts"),
            keys: pty.master.take_writer().expect("the terminal can be written"),
            output,
            terminal: vt100::Parser::new(
                ROWS.try_into().expect("there are rows"),
                COLUMNS.try_into().expect("there are columns"),
                0,
            ),
        };
        browser.wait_until(|status| status.contains("Ln "));
        browser
    }

    /// The line number or the prompt, which the keys change and background work does not.
    fn status(&self) -> String {
        let last = self.terminal.screen().rows(0, COLUMNS).last().unwrap_or_default();
        last.split('/').next().unwrap_or_default().to_owned()
    }

    fn send(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).expect("irdive is running");
    }

    fn press(&mut self, key: &str) {
        let before = self.status();
        self.send(key);
        self.wait_until(|status| status != before);
    }

    fn wait_until(&mut self, holds: impl Fn(&str) -> bool) {
        while !holds(&self.status()) {
            self.terminal.process(&self.output.recv_timeout(PATIENCE).expect("a frame comes"));
        }
    }

    fn rest(&mut self, silence: Duration) {
        while let Ok(bytes) = self.output.recv_timeout(silence) {
            self.terminal.process(&bytes);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
