//! The statements that feed a value, or that it feeds.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use crate::document::Direction;
use crate::model::{Access, Function, Owner, Section, SymbolId};

/// Where a slice starts.
#[derive(Clone, Copy)]
pub(crate) enum Seed {
    Symbol(SymbolId),
    Statement(usize),
}

/// For each statement, whether it is in the slice. Data flows through values, phis, variables and
/// local memory that is stored to by name; other memory and control are not followed.
pub(crate) fn slice(
    section: &Section,
    function: &Function,
    seed: Seed,
    direction: Direction,
) -> Vec<bool> {
    let count = function.statements.len();
    let node = |seed: Seed| match seed {
        Seed::Statement(index) => NodeIndex::new(index),
        Seed::Symbol(id) => NodeIndex::new(count + id.index()),
    };
    let mut graph = DiGraph::<(), ()>::new();
    (0..count + section.symbol_count()).for_each(|_| _ = graph.add_node(()));
    let mut feed = |from: Seed, to: Seed| _ = graph.add_edge(node(from), node(to), ());
    for (index, statement) in function.statements.iter().enumerate() {
        let own = Seed::Statement(index);
        let reads = section
            .accessed(statement, Access::Reads)
            .filter(|&id| Some(id) != statement.stores_to);
        reads.for_each(|id| feed(Seed::Symbol(id), own));
        statement
            .value
            .into_iter()
            .chain(statement.stores_to)
            .for_each(|id| feed(own, Seed::Symbol(id)));
        // What feeds a phi from afar feeds its statement.
        for id in section.accessed(statement, Access::Writes) {
            feed(own, section.definer_of(id).map_or(Seed::Symbol(id), Seed::Statement));
        }
    }
    for (phi, input) in header_inputs(section) {
        feed(Seed::Symbol(input), Seed::Symbol(phi));
    }
    if direction == Direction::Backward {
        graph.reverse();
    }
    let mut kept = vec![false; count];
    let mut walk = Dfs::new(&graph, node(seed));
    while let Some(reached) = walk.next(&graph) {
        kept.get_mut(reached.index()).into_iter().for_each(|is_kept| *is_kept = true);
    }
    if let Seed::Symbol(id) = seed {
        section.definer_of(id).into_iter().for_each(|index| kept[index] = true);
    }
    kept
}

/// The phis that a block's header defines, each with the inputs that follow it on its line.
fn header_inputs(section: &Section) -> Vec<(SymbolId, SymbolId)> {
    let (mut inputs, mut latest) = (Vec::new(), None);
    for (token, id) in section.tokens().iter().filter_map(|token| Some((token, token.symbol?))) {
        match (token.access, latest) {
            (Access::Defines, _) => {
                latest = (section.symbol(id).owner == Owner::BlockHeader).then_some(id)
            }
            (Access::Reads, Some(phi)) => inputs.push((phi, id)),
            _ => {}
        }
    }
    inputs
}
