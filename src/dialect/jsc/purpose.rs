//! What a DFG node or a B3 value is for, and what it checks.

use crate::dialect::syntax::split_top_level;
use crate::model::StatementKind;

pub(super) fn of(op: &str) -> StatementKind {
    match op {
        "Phi" => StatementKind::Phi,
        "Jump" | "Branch" | "Switch" | "EntrySwitch" => StatementKind::Branch,
        "Return" | "TailCall" | "DirectTailCall" | "TailCallVarargs" | "TailCallForwardVarargs" => {
            StatementKind::Return
        }
        "Throw" | "ThrowStaticError" | "Unreachable" | "Oops" => StatementKind::Throw,
        "CheckInBounds" | "CheckInBoundsInt52" => StatementKind::BoundsCheck,
        "MakeRope" => StatementKind::Allocation,
        _ if ["New", "Create", "Materialize", "AllocatePropertyStorage"]
            .iter()
            .any(|start| op.starts_with(start)) =>
        {
            StatementKind::Allocation
        }
        _ => StatementKind::Plain,
    }
}

pub(super) fn is_bookkeeping(op: &str) -> bool {
    matches!(op, "MovHint" | "ZombieHint" | "KillStack" | "ExitOK")
}

/// The name of the first thing that a node checks at run time: `CheckStructure`, `Check:Int32`.
pub(super) fn check<'t>(op: &'t str, arguments: &'t str) -> Option<&'t str> {
    let is_check = op.starts_with("Check")
        && !matches!(op, "Check" | "CheckVarargs" | "CheckTraps")
        && !op.starts_with("CheckTierUp");
    let unproved = |argument: &'t str| {
        let kind = argument.strip_prefix("Check:")?.split(':').next()?;
        let is_free = kind == "Untyped" || kind.starts_with("Known") || kind.ends_with("Rep");
        (!is_free).then(|| &argument[.."Check:".len() + kind.len()])
    };
    let overflow = |argument: &'t str| argument.starts_with("CheckOverflow").then_some(argument);
    is_check.then_some(op).or_else(|| {
        split_top_level(arguments, b",")
            .find_map(|argument| unproved(argument).or(overflow(argument)))
    })
}

/// Whether a node that is no call may run any code, because speculation failed.
pub(super) fn is_generic(op: &str, arguments: &str) -> bool {
    arguments.contains("R:World")
        && arguments.contains("W:Heap")
        && !op.contains("Call")
        && !op.contains("Construct")
}
