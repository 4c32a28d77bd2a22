//! The choice in words.

use std::fmt::{self, Display};

use super::{AutoModel, Family, Verdict};

/// What was chosen and why, and the runners-up, a line each.
impl Display for AutoModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choice = self.choice();
        if choice.k == 1 {
            writeln!(out, "Chose no clusters: no division of the rows stands out from chance.")?;
        } else {
            write!(out, "Chose {choice}")?;
            if let Some(count) = self.n_principal_axes() {
                write!(out, ", on {count} principal {}", if count == 1 { "axis" } else { "axes" })?;
            }
            writeln!(out, ".")?;
            let logged: Vec<String> =
                self.columns_logged().into_iter().map(|at| self.column_name(at)).collect();
            if !logged.is_empty() {
                writeln!(out, "Skewed, so on a log scale: {}.", logged.join(", "))?;
            }
            write_reasons(choice, out)?;
        }
        if !self.runners_up().is_empty() {
            writeln!(
                out,
                "The selector's belief in it is {:.0}%. Runners-up:",
                100.0 * choice.belief
            )?;
        }
        self.runners_up().iter().try_for_each(|other| {
            let (belief, agreement) = (100.0 * other.belief, other.agreement);
            writeln!(out, "{belief:5.0}%  {other} (ARI {agreement:.2} with the choice)")
        })
    }
}

fn write_reasons(choice: &Verdict, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (Some(valley), Some(cohesion)) = (choice.valley, choice.cohesion) else {
        return writeln!(out, "There are too few distinct rows to judge other clusterings.");
    };
    writeln!(
        out,
        "Between the least separated clusters, the density falls by {:.0}%.",
        100.0 * valley
    )?;
    writeln!(
        out,
        "{:.0}% of rows have their five nearest in their own cluster.",
        100.0 * cohesion
    )?;
    let others: Vec<String> = choice.confirmed_by.iter().map(Family::to_string).collect();
    if !others.is_empty() {
        writeln!(out, "The same clusters come from {}.", others.join(", and from "))?;
    }
    Ok(())
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.k {
            1 => write!(out, "no clusters"),
            k => write!(out, "{k} clusters by {}, in {}", self.family, self.outlook),
        }
    }
}
