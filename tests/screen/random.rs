//! Random keys, clicks and sizes on awkward files: nothing may panic, and nothing raw may reach a cell.

use crossterm::event::{Event, KeyModifiers, MouseButton::Left, MouseEvent, MouseEventKind};
use fastrand::Rng;
use mojiscope::{
    codec::Encoding,
    internals::{
        layout::Symbols,
        tui::{Target, ViewOptions},
        unicode::Look,
    },
};

use crate::{
    driver::{Driver, bytes, events, options, program, sample, symbol},
    support::Scratch,
};

/// Every key but `y` and `W`, which could write a file.
const KEYS: &str = "h j k l w b 0 $ g G PgUp PgDn Ctrl-u Ctrl-d : Backspace e < > c Tab s a x d D t u i / n N ] [ } { f v m F r ? M R & A = Space \
                    Esc Esc Esc Enter Enter Up Down Left Right 5 % L 中 \u{202E} \u{301}";

fn event(random: &mut Rng, keys: &[&str]) -> Event {
    let kinds = [
        MouseEventKind::Down(Left),
        MouseEventKind::Drag(Left),
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
    ];
    match random.u8(..20) {
        0 if random.bool() => Event::Resize(random.u16(..50), random.u16(..14)),
        0 => Event::Resize(random.u16(24..220), random.u16(7..70)),
        1..=3 => {
            let (column, row) = (random.u16(..100), random.u16(..30));
            Event::Mouse(MouseEvent {
                kind: random.choice(kinds).unwrap(),
                column,
                row,
                modifiers: KeyModifiers::NONE,
            })
        }
        4 if random.u8(..5) == 0 => Event::Paste("\x1B[2J長い".repeat(random.usize(..60))),
        _ => events(random.choice(keys).unwrap()).remove(0),
    }
}

#[test]
fn random_input_at_random_sizes() {
    let mut random = Rng::with_seed(1);
    let scratch =
        Scratch::with(&[("bad\u{202E}name.php", b"\xEF\xBB\xBF<?php\n"), ("cut.txt", b"\xC3\xA9\xE4\n")]);
    let targets = [
        bytes(""),
        bytes(b"\xE4"),
        bytes((0..20_000).map(|_| random.u8(..)).collect::<Vec<_>>()),
        bytes(b"\xB0\xA1".repeat(60_000)),
        bytes("\u{301}".repeat(3000)),
        bytes("\u{FEFF}\r".repeat(2000)),
        bytes(Encoding::ISO_2022_JP.encode(&"日本語 text\n".repeat(300)).unwrap()),
        bytes(
            [b"target/\n#\n".as_slice(), &Encoding::UTF_16LE.encode("scratch/\r\n🀄\r\n").unwrap(), b"x"]
                .concat(),
        ),
        bytes(program().repeat(400)),
        sample("characters.txt"),
        sample("server.log"),
        sample("orders.csv"),
        sample("dump.sql"),
        Target::Folder(scratch.path("")),
    ];
    for (index, target) in targets.into_iter().enumerate() {
        // Copying is safe wherever there is no file for a `y` to rewrite.
        let keys: Vec<_> = KEYS.split(' ').chain((index < 9).then_some("y")).collect();
        let symbols = if index % 3 == 2 { Symbols::CjkWidths } else { Symbols::Unicode };
        let mut driver = Driver::with(target, ViewOptions { symbols, ..options() }, (80, 24));
        for _ in 0..600 {
            driver.send(&event(&mut random, &keys));
            for c in driver.cells().iter().flatten().flat_map(|cell| symbol(cell).chars()) {
                assert!(
                    !matches!(Look::of(c), Look::Control | Look::Hidden | Look::Unknown),
                    "{c:?} in target {index}"
                );
            }
        }
    }
}
