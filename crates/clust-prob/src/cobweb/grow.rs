//! The tree, and the four operators that fit a row into it.

use std::borrow::Cow;

use super::counts::Counts;
use super::schema::{Instance, Schema};

/// Scores that differ by less than this share of their sum are equal but for rounding.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub(super) counts: Counts,
    pub(super) children: Vec<usize>,
    /// Of a leaf, the number of the row that stands for its equal rows.
    pub(super) example: usize,
}

/// Nodes in one list, so that nothing recurses. A leaf keeps its number as the tree grows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tree {
    pub(super) schema: Schema,
    pub(super) nodes: Vec<Node>,
    pub(super) root: usize,
}

/// The children that a row would add most to, by their positions.
pub(super) struct Ranking {
    pub(super) best: usize,
    second: usize,
    best_gain: f64,
    /// The sum of the children's scores, without the row.
    total: f64,
}

/// Each names children by their positions.
#[derive(Clone, Copy)]
enum Operator {
    Add(usize),
    Create,
    Merge(usize, usize),
    Split(usize),
}

impl Tree {
    /// Adds a row, and returns its leaf. A new leaf has this `example`.
    pub(super) fn insert(&mut self, instance: &Instance, example: usize) -> usize {
        let counts = Counts::of(&self.schema, instance, 1);
        let single = Node { counts, children: Vec::new(), example };
        if self.nodes.is_empty() {
            return self.push(single);
        }
        // The node, and where it hangs.
        let (mut at, mut place) = (self.root, None);
        while !self.nodes[at].children.is_empty() {
            let position = match self.choose(at, instance, single.counts.score) {
                Operator::Add(position) => position,
                Operator::Merge(a, b) => self.merge(at, a.min(b), a.max(b)),
                Operator::Split(position) => {
                    let child = self.nodes[at].children[position];
                    let Node { children, .. } = std::mem::take(&mut self.nodes[child]);
                    self.nodes[at].children.splice(position..=position, children);
                    continue;
                }
                Operator::Create => {
                    let leaf = self.push(single);
                    self.nodes[at].counts.add(&self.schema, instance);
                    self.nodes[at].children.push(leaf);
                    return leaf;
                }
            };
            self.nodes[at].counts.add(&self.schema, instance);
            (at, place) = (self.nodes[at].children[position], Some((at, position)));
        }
        if self.nodes[at].counts.is_only(&self.schema, instance) {
            self.nodes[at].counts.add(&self.schema, instance);
            return at;
        }
        let leaf = self.push(single);
        let fork = self.join(at, leaf);
        match place {
            Some((parent, position)) => self.nodes[parent].children[position] = fork,
            None => self.root = fork,
        }
        leaf
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// A new node over two others.
    fn join(&mut self, a: usize, b: usize) -> usize {
        let mut counts = self.nodes[a].counts.clone();
        counts.absorb(&self.schema, &self.nodes[b].counts);
        self.push(Node { counts, children: vec![a, b], example: 0 })
    }

    fn merge(&mut self, parent: usize, first: usize, later: usize) -> usize {
        let children = &mut self.nodes[parent].children;
        let (a, b) = (children[first], children.remove(later));
        self.nodes[parent].children[first] = self.join(a, b);
        first
    }

    pub(super) fn children(&self, node: usize) -> impl ExactSizeIterator<Item = &Counts> {
        self.nodes[node].children.iter().map(|&child| &self.nodes[child].counts)
    }

    /// Ranks the children of an inner node; among equals, the first.
    pub(super) fn rank(&self, node: usize, instance: &Instance) -> Ranking {
        let total: f64 = self.children(node).map(|child| child.score).sum();
        let slack = ROUNDING * total;
        let [mut best, mut second] = [(0, f64::NEG_INFINITY); 2];
        for (position, child) in self.children(node).enumerate() {
            let gain = self.gain(child, instance);
            if gain > best.1 + slack {
                second = std::mem::replace(&mut best, (position, gain));
            } else if gain > second.1 + slack {
                second = (position, gain);
            }
        }
        Ranking { best: best.0, second: second.0, best_gain: best.1, total }
    }

    /// The concepts that a row suits best, from the root down to a leaf or to pooled equals.
    pub(super) fn path(&self, instance: &Instance) -> Vec<Cow<'_, Counts>> {
        let (mut node, mut path) = (self.root, vec![Cow::Borrowed(&self.nodes[self.root].counts)]);
        while !self.nodes[node].children.is_empty() {
            let Ranking { best, best_gain, total, .. } = self.rank(node, instance);
            let next = self.nodes[node].children[best];
            let mut counts = Cow::Borrowed(&self.nodes[next].counts);
            for other in self.children(node).skip(best + 1) {
                if self.gain(other, instance) >= best_gain - ROUNDING * total {
                    counts.to_mut().absorb(&self.schema, other);
                }
            }
            let is_pooled = matches!(counts, Cow::Owned(_));
            path.push(counts);
            if is_pooled {
                break;
            }
            node = next;
        }
        path
    }

    fn gain(&self, counts: &Counts, instance: &Instance) -> f64 {
        counts.score_with(&self.schema, instance) - counts.score
    }

    fn choose(&self, node: usize, instance: &Instance, single_score: f64) -> Operator {
        let Ranking { best, second, best_gain, total } = self.rank(node, instance);
        let Node { counts, children, .. } = &self.nodes[node];
        let (n, k) = (counts.n_rows as f64, children.len() as f64);
        let [a, b] = [best, second].map(|position| &self.nodes[children[position]].counts);
        // Each utility is multiplied by n + 1.
        let rest = total - counts.score_with(&self.schema, instance);
        let add = (Operator::Add(best), (rest + best_gain) / k);
        let merge = (children.len() >= 3).then(|| {
            let others = rest - a.score - b.score;
            let merged = a.score_merged(&self.schema, b, instance, add.1 * (k - 1.0) - others);
            (Operator::Merge(best, second), (others + merged) / (k - 1.0))
        });
        let n_freed = self.children(children[best]).len();
        let split = (n_freed > 0).then(|| {
            let freed: f64 = self.children(children[best]).map(|child| child.score).sum();
            let gain = total - a.score + freed - counts.score;
            (Operator::Split(best), gain / (k - 1.0 + n_freed as f64) * (n + 1.0) / n)
        });
        let create = Some((Operator::Create, (rest + single_score) / (k + 1.0)));
        let slack = ROUNDING * total / k;
        let options = [create, merge, split].into_iter().flatten();
        match options.fold(add, |top, next| if next.1 > top.1 + slack { next } else { top }) {
            (operator, utility) if utility > slack => operator,
            // Always taking the first child would grow a chain as long as the rows.
            _ => {
                let sizes = self.children(node).map(|child| child.n_rows).zip(0..);
                Operator::Add(sizes.min().map_or(0, |(_, position)| position))
            }
        }
    }

    /// Each node with its depth, parents first and children in order, down to `max_depth`.
    pub(super) fn walk(&self, max_depth: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut stack = vec![(self.root, 0)];
        std::iter::from_fn(move || {
            let (node, depth) = stack.pop()?;
            if depth < max_depth {
                stack.extend(
                    self.nodes[node].children.iter().rev().map(|&child| (child, depth + 1)),
                );
            }
            Some((node, depth))
        })
    }
}
