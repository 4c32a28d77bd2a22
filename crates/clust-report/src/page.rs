//! The page, and the blocks that it is made of.

use crate::Figure;
use crate::text::escape;

/// A page under construction. Each of its methods adds sections.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
enum Block {
    Html(String),
    Figure(Figure),
}

impl Report {
    /// A page with only its title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Adds the command or the code that made the result.
    #[must_use]
    pub fn command(mut self, command: &str) -> Self {
        self.element("pre", command);
        self
    }

    /// The plots, in the page's order.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            Block::Html(_) => None,
        })
    }

    /// The page. It loads nothing from elsewhere.
    pub fn to_html(&self) -> String {
        let html = |block: &Block| match block {
            Block::Html(html) => format!("{html}\n"),
            Block::Figure(Figure { name, caption, svg }) => format!(
                "<figure>{svg}<figcaption>{} <button data-name=\"{name}\">Save as SVG</button></figcaption></figure>\n",
                escape(caption)
            ),
        };
        let (title, body): (_, String) =
            (escape(&self.title), self.blocks.iter().map(html).collect());
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n\
             {body}<script>\n{}</script>\n</body>\n</html>\n",
            include_str!("page.css"),
            include_str!("page.js")
        )
    }

    pub(crate) fn element(&mut self, tag: &str, text: &str) {
        self.blocks.push(Block::Html(format!("<{tag}>{}</{tag}>", escape(text))));
    }

    pub(crate) fn aside(&mut self, text: &str) {
        if !text.is_empty() {
            self.blocks.push(Block::Html(format!("<p class=\"aside\">{}</p>", escape(text))));
        }
    }

    pub(crate) fn figure(&mut self, figure: Figure) {
        self.blocks.push(Block::Figure(figure));
    }

    /// A table of cells that are already HTML. The first row is its header.
    pub(crate) fn table(&mut self, rows: &[Vec<String>], is_number: impl Fn(usize) -> bool) {
        let mut html = String::from("<div class=\"table\"><table>\n");
        for (nth, row) in rows.iter().enumerate() {
            let tag = if nth == 0 { "th" } else { "td" };
            let cell = |(at, cell): (usize, &String)| {
                let class = if is_number(at) { " class=\"number\"" } else { "" };
                format!("<{tag}{class}>{cell}</{tag}>")
            };
            html += &format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>());
        }
        self.blocks.push(Block::Html(html + "</table></div>"));
    }
}
