//! The one way that cells get into the terminal's buffer.

use std::num::NonZero;

use anstyle::Effects;
use ratatui::{
    buffer::{Buffer, CellDiffOption, CellWidth},
    style::{Color, Modifier},
};

use crate::{
    layout::{Line, Shape, Symbols, Theme},
    unicode::Look,
};

/// Blanks two cells and steps back over them, so that a symbol owns both whether the terminal draws it wide or not.
const CLAIM_TWO_CELLS: &str = "  \x08\x08";

pub fn paint(buffer: &mut Buffer, lines: &[Line], theme: Theme, symbols: Symbols) {
    let area = buffer.area;
    for (y, line) in (area.top()..area.bottom()).zip(lines) {
        let mut x = area.left();
        for cluster in line.cells().chunk_by(|_, next| next.shape == Shape::Accent) {
            let width = cluster[0].width(symbols) as u16;
            let Some(forced_width) = NonZero::new(width).filter(|_| x + width <= area.right()) else { break };
            let target = &mut buffer[(x, y)];
            let is_ambiguous = width == 2 && Look::of(cluster[0].symbol) == Look::Narrow;
            if cluster.len() == 1 && !is_ambiguous {
                target.set_char(cluster[0].symbol(symbols));
            } else {
                let claim = if is_ambiguous { CLAIM_TWO_CELLS } else { "" };
                let symbol: String =
                    claim.chars().chain(cluster.iter().map(|cell| cell.symbol(symbols))).collect();
                target.set_symbol(&symbol);
            }
            // ratatui measures some text otherwise than terminals draw it, such as half-width voicing marks.
            if is_ambiguous || target.cell_width() != width {
                target.set_diff_option(CellDiffOption::ForcedWidth(forced_width));
            }
            let style = theme.resolve(cluster[0].style);
            (target.fg, target.bg) = (colour(style.get_fg_color()), colour(style.get_bg_color()));
            target.modifier = modifier(style.get_effects());
            x += width;
        }
    }
}

fn colour(colour: Option<anstyle::Color>) -> Color {
    match colour {
        Some(anstyle::Color::Ansi256(index)) => Color::Indexed(index.0),
        _ => Color::Reset,
    }
}

fn modifier(effects: Effects) -> Modifier {
    [
        (Effects::BOLD, Modifier::BOLD),
        (Effects::DIMMED, Modifier::DIM),
        (Effects::ITALIC, Modifier::ITALIC),
        (Effects::UNDERLINE, Modifier::UNDERLINED),
        (Effects::INVERT, Modifier::REVERSED),
    ]
    .into_iter()
    .filter_map(|(effect, modifier)| effects.contains(effect).then_some(modifier))
    .collect()
}
