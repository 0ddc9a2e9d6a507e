//! The queries that need all members at once, against plain models of them.

use ruleplay_core::Rng;

use crate::both_engines::{faults, holds};

#[test]
fn runs_and_groups() {
    holds(
        "2 die[6] = 5, 2, 3, 2, 4, 2",
        "die[1] = 7",
        &[
            "DISTINCT(die[this] FOR EACH NUMBER IN 1 TO 6) == 4",
            "ALIKE(die[this] FOR EACH NUMBER IN 1 TO 6) == 3",
            "RUN(die[this] FOR EACH NUMBER IN 1 TO 6) == 3",
            "RUN(die[this] FOR EACH NUMBER IN 1 TO 6 WHERE this > 6) == 0",
            "NTH(2, NUMBER IN 1 TO 6 WHERE die[this] == 2) == 4",
            "NTH(4, NUMBER IN 1 TO 6 WHERE die[this] == 2) == null",
            "NTH(2, PLAYER) == me.next",
        ],
    );
}

/// By trying every subset as the first card's meld.
fn deadwood(cards: &[(u32, u32)]) -> u32 {
    let Some((&first, rest)) = cards.split_first() else { return 0 };
    let melded =
        (0..1u32 << rest.len()).filter(|subset| subset.count_ones() >= 2).filter_map(|subset| {
            let part = |wanted| {
                (0..).zip(rest).filter(move |it| subset >> it.0 & 1 == wanted).map(|it| *it.1)
            };
            let mut meld: Vec<_> = part(1).chain([first]).collect();
            meld.sort_unstable();
            let is_meld = meld.iter().all(|it| it.0 == first.0)
                || meld.windows(2).all(|it| it[1] == (it[0].0 + 1, it[0].1));
            is_meld.then(|| deadwood(&part(0).collect::<Vec<_>>()))
        });
    melded.fold(first.0 + deadwood(rest), u32::min)
}

#[test]
fn deadwood_is_the_least_that_melds_leave() {
    let mut rng = Rng::chance(3);
    let conditions = [(); 40].map(|()| {
        let hand: Vec<_> =
            (0..20).filter(|_| rng.below(2) == 0).map(|it| (it / 4 + 1, it % 4)).collect();
        let held: Vec<_> = hand.iter().map(|it| format!("this == {}", it.0 * 4 + it.1)).collect();
        let range = format!("NUMBER IN 4 TO 23 WHERE {}", held.join(" OR "));
        format!("DEADWOOD(this / 4 BY this / 4, this % 4 FOR EACH {range}) == {}", deadwood(&hand))
    });
    holds("2", "", &conditions.each_ref().map(String::as_str));
}

const CANALS: &str = "2 FIELD A FIELD B FIELD C FIELD D FIELD E TOKEN T
    LINK A TO B { miles = 2 }  LINK A TO C { miles = 5 }  LINK B TO C { miles = 1 }
    LINK B TO D { miles = 6 }  LINK C TO D { miles = 3 }";

#[test]
fn ways_over_links() {
    holds(
        CANALS,
        "SPAWN T TO NTH(2, LINK)  SPAWN T TO NTH(5, LINK)",
        &[
            "SHORTEST(this.miles FROM A TO D FOR EACH LINK) == 6",
            "SHORTEST(this.miles FROM A TO D FOR EACH LINK WHERE this.owner == me) == 8",
            "SHORTEST(1 FROM A TO A FOR EACH LINK) == 0",
            "!SHORTEST(1 FROM A TO E FOR EACH LINK) >= 0",
            "LONGEST(this.miles FOR EACH LINK) == 17",
            "LONGEST(this.miles FOR EACH LINK WHERE this.owner == me) == 8",
            "LONGEST(this.miles FOR EACH LINK WHERE this.owner == me.next) == 0",
            "FIRST(LINK).from == A AND FIRST(LINK).to == B AND FIRST(LINK) IS LINK",
        ],
    );
    faults(
        CANALS,
        "",
        "negative_length",
        &["x = SHORTEST(this.miles - 2 FROM A TO D FOR EACH LINK)"],
    );
}

#[test]
fn ways_over_a_grid_go_round_walls() {
    holds(
        "2 GRID G 3 BY 3 TOKEN Wall",
        "SPAWN Wall TO G[2, 1]  SPAWN Wall TO G[2, 2]",
        &[
            "SHORTEST(1 FROM G[1, 1] TO G[3, 1] FOR EACH FIELD) == 2",
            "SHORTEST(1 FROM G[1, 1] TO G[3, 1] FOR EACH FIELD WHERE this.token == null) == 6",
            "LONGEST(1 FOR EACH FIELD WHERE this.token == null) == 7",
        ],
    );
}
