//! A function's control-flow graph.

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

use super::dominators::Dominators;
use crate::model::{Owner, Section};

/// Nodes are the function's blocks, by index. Edges to blocks that a fragment lacks are left out.
pub(crate) struct Flow {
    graph: DiGraph<(), ()>,
    dominators: Dominators,
}

impl Flow {
    pub(crate) fn of(section: &Section) -> Self {
        let blocks = section.function().map_or(&[][..], |function| &function.blocks);
        let mut graph = DiGraph::with_capacity(blocks.len(), blocks.len() * 2);
        let nodes: Vec<NodeIndex> = blocks.iter().map(|_| graph.add_node(())).collect();
        for (block, &from) in blocks.iter().zip(&nodes) {
            for &label in &block.successors {
                if let Owner::Block(to) = section.symbol(label).owner {
                    graph.add_edge(from, nodes[to as usize], ());
                }
            }
        }
        Self { dominators: Dominators::of(&graph), graph }
    }

    /// In text order.
    pub(crate) fn predecessors(&self, block: u32) -> Vec<u32> {
        let mut blocks: Vec<u32> = self
            .graph
            .neighbors_directed(block.into(), Incoming)
            .map(|node| node.index() as u32)
            .collect();
        blocks.reverse();
        blocks
    }

    /// `None` for the entry, and for blocks that it does not reach.
    pub(crate) fn immediate_dominator(&self, block: u32) -> Option<u32> {
        self.dominators.parent(block)
    }

    /// Whether an edge arrives from a block that this one dominates.
    pub(crate) fn is_loop_header(&self, block: u32) -> bool {
        self.graph
            .neighbors_directed(block.into(), Incoming)
            .any(|from| self.dominators.dominates(block, from.index() as u32))
    }
}
