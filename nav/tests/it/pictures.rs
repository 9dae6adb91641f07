//! Routes drawn as text. A change here changes replays, so it belongs in the changelog.

use underfoot_nav::glam::IVec2;
use underfoot_nav::*;

use crate::support::{drawn, find};

const YARD: [&str; 9] = [
    "....................",
    "......@.............",
    "......@......@@@@...",
    "......@.........@...",
    "......@@@@......@...",
    "................@...",
    "..@@@.......@@@@@...",
    "....................",
    "....................",
];

fn picture(grid: &NavGrid, letter: impl Fn(IVec2) -> Option<char>) -> String {
    let cell = |cell: IVec2| {
        letter(cell).unwrap_or(if !grid.is_open(cell) {
            '@'
        } else if grid.cost(cell) > Some(1.0) {
            '~'
        } else {
            '.'
        })
    };
    let size = grid.size().as_ivec2();
    (0..size.y)
        .map(|y| {
            (0..size.x)
                .map(|x| cell(IVec2::new(x, y)))
                .chain(['\n'])
                .collect::<String>()
        })
        .collect()
}

/// `o` is a point to walk, and `*` any other node.
fn draw(title: &str, grid: &NavGrid, query: RouteQuery<'_, IVec2>) -> String {
    let (outcome, route) = find(grid, query);
    let letter = |cell| {
        route.nodes().contains(&cell).then(|| {
            if route.points().contains(&grid.position(cell)) {
                'o'
            } else {
                '*'
            }
        })
    };
    format!(
        "{title}: {outcome:?}, cost {:.3}\n{}",
        route.cost(),
        picture(grid, letter)
    )
}

#[test]
fn routes_across_a_yard() {
    let (yard, query) = (drawn(&YARD), RouteQuery::new([1, 2], [18, 4]));
    let (mut marsh, mut walled) = (yard.clone(), yard.clone());
    (0..8).for_each(|i| marsh.set_cost([9 + i % 2, i / 2], 6.0).unwrap());
    walled
        .stamp(Obstacle::rect([16.0, 0.0], [17.0, 9.0]))
        .unwrap();
    let pictures = [
        draw("jump points", &yard, query),
        draw(
            "landmarks",
            &yard,
            query.with_landmarks(&Landmarks::new(&yard, 4)),
        ),
        draw(
            "four neighbours",
            &yard.clone().with_diagonal_rule(DiagonalRule::Never),
            query,
        ),
        draw(
            "free diagonals",
            &yard.clone().with_diagonal_rule(DiagonalRule::Free),
            query,
        ),
        draw("marsh", &marsh, query),
        draw("agent of 2 x 2", &yard, query.with_agent_size(2)),
        draw("partial", &walled, query.allowing_partial()),
    ];
    insta::assert_snapshot!(pictures.join("\n"));
}

#[test]
fn ties_round_a_pillar() {
    let pillar = drawn(&[".......", "...@...", "......."]);
    let mut weighted = pillar.clone();
    weighted.set_cost([3, 1], 2.0).unwrap();
    let (east, west) = (
        RouteQuery::new([0, 1], [6, 1]),
        RouteQuery::new([6, 1], [0, 1]),
    );
    let pictures = [
        draw("east", &pillar, east),
        draw("west", &pillar, west),
        draw("east, cell by cell", &weighted, east),
        draw("west, cell by cell", &weighted, west),
    ];
    insta::assert_snapshot!(pictures.join("\n"));
}

#[test]
fn a_flow_field_as_keypad_digits() {
    let (yard, goals) = (drawn(&YARD), [IVec2::new(14, 4)]);
    let mut field = FlowField::new(&yard);
    assert_eq!(
        field.build(&yard, FlowQuery::new(&goals).with_max_cost(12.0)),
        FlowOutcome::Done
    );
    let digit = |cell| {
        let step = field.at(&yard, cell)?.next.unwrap_or(cell) - cell;
        char::from_digit((5 + step.x - 3 * step.y) as u32, 10)
    };
    insta::assert_snapshot!(picture(&yard, digit));
}
