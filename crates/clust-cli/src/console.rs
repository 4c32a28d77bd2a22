//! Notes, the progress bar and results on the terminal.

use std::io::{self, BufWriter, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use clust::{Control, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// A job that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// What a command talks to the user through.
pub struct Console {
    control: Control,
}

impl Console {
    pub fn new() -> Self {
        let start = Instant::now();
        let show = move |progress: Progress| {
            if start.elapsed() >= PATIENCE {
                // It draws on standard error, and only if that is a terminal.
                let bar = BAR.get_or_init(new_bar);
                if bar.message() != progress.stage {
                    bar.set_message(progress.stage);
                }
                bar.update(|state| {
                    state.set_len(progress.total);
                    state.set_pos(progress.done);
                });
            }
        };
        Self { control: Control::new().on_progress(show) }
    }

    /// Drives the progress bar.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Says something on standard error. It may hold the user's text.
    pub fn note(&self, text: impl ToString) {
        remark("note", &printable(&text.to_string()));
    }

    /// Prints a result, in which the user's text has been through [`printable`].
    pub fn print(&self, text: &str) -> Result<()> {
        clear_bar();
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    /// As [`Self::print`], on standard error, for when a file is going to standard output.
    pub fn print_aside(&self, text: &str) -> Result<()> {
        clear_bar();
        Ok(io::stderr().write_all(text.as_bytes())?)
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        clear_bar();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
        writeln!(out)?;
        Ok(out.flush()?)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        clear_bar();
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:>12} [{bar:40}] {percent:>3}%");
    ProgressBar::new(1).with_style(style.expect("a valid template").progress_chars("=> "))
}

fn clear_bar() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}

/// Writes a labelled line on standard error, where a failure has nobody left to tell.
pub fn remark(label: &str, text: &str) {
    let write = || writeln!(io::stderr(), "{label}: {text}").unwrap_or(());
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Spells out the characters that would steer a terminal or reorder its text.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        match letter {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(letter.escape_unicode())
            }
            _ if letter.is_control() => shown.extend(letter.escape_debug()),
            _ => shown.push(letter),
        }
    }
    shown
}

/// "1 row" or "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a", "a and b" or "a, b and c"; a long list is cut short.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = match items.len() {
        0 | 1 => return items.concat(),
        2..=12 => items.pop().unwrap_or_default(),
        _ => format!("{} more", items.split_off(10).len()),
    };
    format!("{} and {last}", items.join(", "))
}
