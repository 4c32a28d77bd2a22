//! The sections about a comparison.

use clust::compare::{Ranking, Results};

use crate::palette::MAIN;
use crate::plot::{Axis, LARGE, Plot, Ticks};
use crate::scores::reading;
use crate::text::{count, escape, shortened};
use crate::{Figure, Report};

/// The most rows shown of a table.
const MAX_ROWS: usize = 1000;

impl Report {
    /// Adds the mean ranks by each index, and every table of the results.
    #[must_use]
    pub fn comparison(mut self, results: &Results) -> Self {
        let (methods, sets) =
            (count(results.methods.len(), "method"), count(results.data.len(), "data set"));
        self.element("h2", &format!("{methods} on {sets}"));
        results.notes.iter().for_each(|note| self.aside(note));
        results.rankings.iter().for_each(|ranking| self.figure(ranks(&results.methods, ranking)));
        for table in results.tables() {
            self.element("h3", &table.title);
            let row =
                |row: &Vec<String>| row.iter().map(|cell| escape(&shortened(cell, 300))).collect();
            let rows: Vec<Vec<String>> = table.rows.iter().take(MAX_ROWS).map(row).collect();
            self.table(&rows, |at| at >= table.n_text_columns);
            self.aside(&table.note);
            if table.rows.len() > MAX_ROWS {
                self.aside(&format!(
                    "The CSV has the other {}.",
                    count(table.rows.len() - MAX_ROWS, "row")
                ));
            }
        }
        self
    }
}

fn ranks(methods: &[String], ranking: &Ranking) -> Figure {
    let mut order: Vec<(&String, f64)> =
        methods.iter().zip(ranking.mean_ranks.iter().copied()).collect();
    order.sort_by(|a, b| a.1.total_cmp(&b.1));
    let len = order.len() as f64;
    let x = Axis::new(&format!("mean rank by {} (1 is best)", ranking.index), [0.0, len])
        .ticks(Ticks::Whole);
    let mut plot =
        Plot::new([LARGE[0], 70.0 + 36.0 * len], x, Axis::new("", [len, 0.0]).ticks(Ticks::None));
    for (top, (name, rank)) in (0..).map(f64::from).zip(order) {
        plot.boxes([[[0.0, rank], [top + 0.55, top + 0.85]]], MAIN, 1.0);
        plot.label(
            [0.0, top + 0.3],
            [0.0; 2],
            "start",
            &format!("{}: {rank:.2}", shortened(name, 100)),
        );
    }
    plot.finish(
        &format!("ranks-{}", ranking.index),
        format!("Shorter is better. {}", reading(&ranking.index)),
    )
}
