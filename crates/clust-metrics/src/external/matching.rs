//! The heaviest one-to-one match of classes to clusters, by the Hungarian method.
//!
//! It follows shortest augmenting paths (Jonker and Volgenant 1987) over the filled
//! cells only. Solvers for dense matrices cannot hold a table with very many labels,
//! which counting noise as singletons makes common.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use clust_core::{Control, Error};

use super::contingency::Cell;

/// `cells` are sorted by class, and have a positive `weight`.
pub(super) fn heaviest(
    cells: &[Cell],
    n_clusters: usize,
    weight: impl Fn(&Cell) -> f64,
    control: &Control,
) -> Result<Vec<Cell>, Error> {
    let classes: Vec<&[Cell]> = cells.chunk_by(|a, b| a.class == b.class).collect();
    // After the clusters comes a slot for each class to stay unmatched in, at weight 0.
    let slots = vec![Slot::default(); n_clusters + classes.len()];
    let mut search = Search { slots, heap: BinaryHeap::new(), reached: Vec::new() };
    let mut profits = vec![0.0; classes.len()];
    let mut slot_of = vec![0; classes.len()];
    let edges = |class: usize| {
        let filled = classes[class].iter().map(|cell| (cell.cluster as usize, weight(cell)));
        filled.chain([(n_clusters + class, 0.0)])
    };
    for start in 0..classes.len() {
        control.check()?;
        let gains = edges(start).map(|(slot, weight)| weight - search.slots[slot].price);
        profits[start] = gains.fold(0.0, f64::max);
        let (mut class, mut loss) = (start, 0.0);
        let free = loop {
            for (slot, weight) in edges(class) {
                let slack = profits[class] + search.slots[slot].price - weight;
                search.offer(slot, class, loss + slack.max(0.0));
            }
            let nearest = search.settle_nearest();
            loss = search.slots[nearest].loss;
            match search.slots[nearest].owner {
                Some(owner) => class = owner,
                None => break nearest,
            }
        };
        profits[start] -= loss;
        search.reprice(loss, &mut profits);
        let mut slot = free;
        loop {
            let class = search.slots[slot].reached_from;
            search.slots[slot].owner = Some(class);
            slot = std::mem::replace(&mut slot_of[class], slot);
            if class == start {
                break;
            }
        }
    }
    let is_matched = |cell: &&Cell| slot_of[cell.class as usize] == cell.cluster as usize;
    Ok(cells.iter().filter(is_matched).copied().collect())
}

#[derive(Clone, Default)]
struct Slot {
    owner: Option<usize>,
    price: f64,
    is_reached: bool,
    is_settled: bool,
    loss: f64,
    reached_from: usize,
}

/// Dijkstra's search for the free slot that loses the least weight.
struct Search {
    slots: Vec<Slot>,
    /// Among equal losses a free slot comes first, which ends the search.
    heap: BinaryHeap<Reverse<(u64, bool, usize)>>,
    reached: Vec<usize>,
}

impl Search {
    fn offer(&mut self, index: usize, class: usize, loss: f64) {
        let slot = &mut self.slots[index];
        if !slot.is_reached {
            self.reached.push(index);
        } else if slot.loss <= loss {
            return;
        }
        (slot.is_reached, slot.loss, slot.reached_from) = (true, loss, class);
        self.heap.push(Reverse((loss.to_bits(), slot.owner.is_some(), index)));
    }

    fn settle_nearest(&mut self) -> usize {
        loop {
            let Reverse((.., index)) = self.heap.pop().expect("a class can always stay unmatched");
            if !std::mem::replace(&mut self.slots[index].is_settled, true) {
                return index;
            }
        }
    }

    /// Makes the path of length `loss` free, keeps every slack at 0 or more, and forgets the search.
    fn reprice(&mut self, loss: f64, profits: &mut [f64]) {
        for index in self.reached.drain(..) {
            let slot = &mut self.slots[index];
            if let (true, Some(owner)) = (slot.is_settled, slot.owner) {
                slot.price += loss - slot.loss;
                profits[owner] -= loss - slot.loss;
            }
            (slot.is_reached, slot.is_settled) = (false, false);
        }
        self.heap.clear();
    }
}
