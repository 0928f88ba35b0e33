//! The current value of each promoted part of a variable.
//!
//! Changes are logged, so that a region can be undone and a jump can list what differs from the
//! start of its construct. The work is thereby bound by what changes, not by what exists.

use std::ops::Range;

use wavec_ir::Value;

use super::places::{NodeId, Places};
use crate::body::NO_VALUE;

pub(super) struct Slots<'a> {
    places: &'a Places,
    slots: Vec<Slot>,
    log: Vec<(NodeId, Slot)>,
    region: Region,
    region_count: u32,
    /// What each [`Arrival`] brings.
    changes: Vec<(NodeId, Value)>,
    /// Each node's place in the list that is being gathered, if that list has it there.
    gathered: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// [`NO_VALUE`] while undefined.
    value: Value,
    /// The region that last logged it.
    logged_by: u32,
}

#[derive(Clone, Copy)]
struct Region {
    id: u32,
    /// The input position of the marker that ends it.
    end: usize,
}

/// A state that the slots can go back to.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    log_length: usize,
    region: Region,
}

/// A jump in the output, and how the slots differ there from the start of its construct.
#[derive(Clone)]
pub(super) struct Arrival {
    pub(super) jump: Value,
    changes: Range<usize>,
}

/// The nodes that any of some arrivals changes, with a value for each node and arrival.
#[derive(Default)]
pub(super) struct Meeting {
    pub(super) nodes: Vec<NodeId>,
    /// Node by node.
    pub(super) values: Vec<Value>,
}

impl<'a> Slots<'a> {
    pub(super) fn new(places: &'a Places, end: usize) -> Slots<'a> {
        Slots {
            places,
            slots: vec![Slot { value: NO_VALUE, logged_by: 0 }; places.node_count()],
            log: Vec::new(),
            region: Region { id: 0, end },
            region_count: 0,
            changes: Vec::new(),
            gathered: vec![0; places.node_count()],
        }
    }

    #[inline]
    pub(super) fn get(&self, node: NodeId) -> Value {
        self.slots[node as usize].value
    }

    #[inline]
    pub(super) fn set(&mut self, node: NodeId, value: Value) {
        let slot = &mut self.slots[node as usize];
        if slot.logged_by != self.region.id && self.places.last_read(node) > self.region.end {
            self.log.push((node, *slot));
            slot.logged_by = self.region.id;
        }
        slot.value = value;
    }

    pub(super) fn region_end(&self) -> usize {
        self.region.end
    }

    /// Starts a region that ends at the input position `end`.
    pub(super) fn begin(&mut self, end: usize) -> Checkpoint {
        let checkpoint = Checkpoint { log_length: self.log.len(), region: self.region };
        self.region_count += 1;
        self.region = Region { id: self.region_count, end };
        checkpoint
    }

    pub(super) fn undo(&mut self, checkpoint: Checkpoint) {
        for (node, slot) in self.log.drain(checkpoint.log_length..).rev() {
            self.slots[node as usize] = slot;
        }
        self.region = checkpoint.region;
    }

    /// Adds a node to a list unless it is there, and gives its place.
    pub(super) fn gather(&mut self, list: &mut Vec<NodeId>, node: NodeId) -> usize {
        let index = &mut self.gathered[node as usize];
        if list.get(*index as usize) != Some(&node) {
            *index = list.len() as u32;
            list.push(node);
        }
        *index as usize
    }

    /// Notes what has changed since `start` and is read after the input position `marker`.
    pub(super) fn arrival(&mut self, jump: Value, start: Checkpoint, marker: usize) -> Arrival {
        let first = self.changes.len();
        for &(node, _) in &self.log[start.log_length..] {
            let index = &mut self.gathered[node as usize];
            let listed = self.changes.get(first + *index as usize).is_some_and(|it| it.0 == node);
            if !listed && self.places.last_read(node) > marker {
                *index = (self.changes.len() - first) as u32;
                self.changes.push((node, self.slots[node as usize].value));
            }
        }
        Arrival { jump, changes: first..self.changes.len() }
    }

    /// The slots must be as they were at the start of the arrivals' construct.
    pub(super) fn meet(&mut self, arrivals: &[Arrival]) -> Meeting {
        let mut meeting = Meeting::default();
        for (index, arrival) in arrivals.iter().enumerate() {
            for change in arrival.changes.clone() {
                let (node, value) = self.changes[change];
                let row = self.gather(&mut meeting.nodes, node);
                meeting.values.resize(meeting.nodes.len() * arrivals.len(), self.get(node));
                meeting.values[row * arrivals.len() + index] = value;
            }
        }
        meeting
    }
}
