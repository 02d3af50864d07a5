//! What a native program prints as it dies, which a debugger's transcript holds too.

use crate::model::Clue;

pub(super) fn clue(line: &str) -> Option<Clue> {
    const STARTS: [&str; 10] = [
        "terminate called ",
        "what(): ",
        "free(): ",
        "malloc(): ",
        "double free or corruption",
        "corrupted ",
        "*** stack smashing detected",
        "LLVM ERROR: ",
        "UNREACHABLE executed",
        "fatal runtime error: ",
    ];
    let assertion =
        line.find("Assertion ").filter(|_| line.ends_with("failed.") && !line.contains("%s"));
    let message = match assertion {
        Some(start) => &line[start..],
        None if line.starts_with("thread '") && line.contains(" panicked at ") => line,
        None => Some(line).filter(|line| STARTS.iter().any(|start| line.starts_with(start)))?,
    };
    Some(Clue::Message(message.trim_end_matches(':').to_owned()))
}
