//! Disjoint sets of rows.

/// Sets of the numbers below some length, joined by size, with path halving.
#[derive(Clone, Debug)]
pub struct UnionFind {
    /// A member's parent, or for a root, minus the size of its set.
    links: Vec<i32>,
}

impl UnionFind {
    /// `len` sets of one member. Panics if `len` is above [`MAX_ROWS`](crate::MAX_ROWS).
    pub fn new(len: usize) -> Self {
        assert!(len <= crate::MAX_ROWS, "too many members");
        Self { links: vec![-1; len] }
    }

    /// The root of the set that holds `member`.
    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        loop {
            let Ok(parent) = usize::try_from(self.links[member]) else { return member };
            let Ok(grandparent) = usize::try_from(self.links[parent]) else { return parent };
            self.links[member] = grandparent as i32;
            member = grandparent;
        }
    }

    /// Joins the sets of `a` and `b`, and returns the new root; `None` if they were one set.
    #[inline]
    pub fn union(&mut self, a: usize, b: usize) -> Option<usize> {
        let (a, b) = (self.find(a), self.find(b));
        let (root, child) = if self.links[a] <= self.links[b] { (a, b) } else { (b, a) };
        (a != b).then(|| {
            self.links[root] += self.links[child];
            self.links[child] = root as i32;
            root
        })
    }

    /// The size of the set that holds `member`.
    #[inline]
    pub fn size(&mut self, member: usize) -> usize {
        let root = self.find(member);
        self.links[root].unsigned_abs() as usize
    }

    /// Each member's set, with the sets numbered from 0 in the order of their first members.
    pub fn labels(&mut self) -> Vec<i32> {
        let (mut labels, mut next) = (vec![-1; self.links.len()], 0);
        for member in 0..labels.len() {
            let root = self.find(member);
            if labels[root] < 0 {
                (labels[root], next) = (next, next + 1);
            }
            labels[member] = labels[root];
        }
        labels
    }
}
