//! COBWEB as defined: each choice is built, and scored from its rows.

use std::f64::consts::PI;

use clust_core::table::Table;

#[derive(Clone, Default)]
pub struct Node {
    pub rows: Vec<usize>,
    pub children: Vec<Node>,
}

pub struct Naive<'a> {
    pub table: &'a Table,
    pub acuity: f64,
    /// How often each operator was taken.
    pub uses: [usize; 4],
}

impl Naive<'_> {
    /// The rows with a value in the column, and their G.
    fn guessed(&self, rows: &[usize], column: usize) -> (f64, f64) {
        let cells = rows.iter().map(|&row| self.table.row(row)[column]);
        let cells: Vec<f64> = cells.filter(|cell| !cell.is_nan()).collect();
        let n = cells.len() as f64;
        if cells.is_empty() {
            return (0.0, 0.0);
        }
        if self.table.columns()[column].kind().has_categories() {
            let equal = cells.iter().flat_map(|a| cells.iter().filter(move |b| a == *b));
            return (n, equal.count() as f64 / (n * n));
        }
        let mean = cells.iter().sum::<f64>() / n;
        let sd = (cells.iter().map(|cell| (cell - mean).powi(2)).sum::<f64>() / n).sqrt();
        (n, 1.0 / (2.0 * PI.sqrt() * sd.max(self.acuity)))
    }

    pub fn utility(&self, children: &[Node]) -> f64 {
        let all: Vec<usize> = children.iter().flat_map(|child| child.rows.clone()).collect();
        let mut sum = 0.0;
        for column in 0..self.table.columns().len() {
            let parent = self.guessed(&all, column).1;
            let each = children.iter().map(|child| self.guessed(&child.rows, column));
            sum += each.map(|(n, own)| n / all.len() as f64 * (own - parent)).sum::<f64>();
        }
        sum / children.len() as f64
    }

    pub fn insert(&mut self, node: &mut Node, row: usize) {
        let single = Node { rows: vec![row], children: Vec::new() };
        if node.children.is_empty() {
            let bits = |row| self.table.row(row).iter().map(|cell| cell.to_bits());
            if node.rows.iter().any(|&other| bits(other).ne(bits(row))) {
                node.children = vec![node.clone(), single];
            }
            return node.rows.push(row);
        }
        let with_row = |mut children: Vec<Node>, at: usize| {
            children[at].rows.push(row);
            self.utility(&children)
        };
        let mut adds: Vec<f64> =
            (0..node.children.len()).map(|at| with_row(node.children.clone(), at)).collect();
        let best = first_highest(&adds);
        let add = std::mem::replace(&mut adds[best], f64::NEG_INFINITY);
        let (low, high) = (best.min(first_highest(&adds)), best.max(first_highest(&adds)));

        let created = [node.children.clone(), vec![single]].concat();
        let mut merged = node.children.clone();
        let pair = vec![merged[low].clone(), merged.remove(high)];
        merged[low] = Node { rows: [&pair[0].rows[..], &pair[1].rows].concat(), children: pair };
        let mut split = node.children.clone();
        split.splice(best..=best, node.children[best].children.clone());
        let utilities = [
            add,
            self.utility(&created),
            if merged.len() >= 2 { with_row(merged.clone(), low) } else { f64::NEG_INFINITY },
            if split.len() >= created.len() { self.utility(&split) } else { f64::NEG_INFINITY },
        ];
        let operator = first_highest(&utilities);
        self.uses[operator] += 1;
        match operator {
            _ if utilities[operator] < 1e-11 => {
                self.insert(
                    node.children.iter_mut().min_by_key(|child| child.rows.len()).unwrap(),
                    row,
                );
            }
            0 => self.insert(&mut node.children[best], row),
            1 => node.children = created,
            2 => {
                node.children = merged;
                self.insert(&mut node.children[low], row);
            }
            _ => {
                node.children = split;
                return self.insert(node, row);
            }
        }
        node.rows.push(row);
    }
}

fn first_highest(values: &[f64]) -> usize {
    let top = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter().position(|&value| value > top - 1e-11).unwrap()
}
