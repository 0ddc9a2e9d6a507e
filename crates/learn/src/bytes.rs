//! A skill as bytes. `docs/reference/bot-files.md` gives the layout, which every later release must read.

use ruleplay_core::{Key, MAX_SEATS};

use crate::network::Network;
use crate::row::{Row, WIDTH};
use crate::skill::Skill;
use crate::utility::Utility;

impl Skill {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Utility { usual, weights, spread, point, has_running_scores } = &self.utility;
        let mut words = vec![
            usual.len() as u32,
            self.trust.len() as u32,
            u32::from(*has_running_scores),
            self.heeds_playouts.into(),
        ];
        let numbers =
            [self.stakes, *spread, weights[0], weights[1], *point, self.length, self.looseness];
        words.extend(numbers.iter().chain(usual.as_flattened()).map(|it| it.to_bits()));
        words.extend(self.trust.iter().flat_map(|(key, trust)| [key.0, trust.to_bits()]));
        for network in [&self.actor, &self.critic] {
            words.extend([network.slots.len() as u32, network.rows.len() as u32]);
            words.extend(&network.slots);
            words.extend(network.rows.iter().flat_map(|row| row.0).map(f32::to_bits));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// `None` unless these are the bytes of a skill.
    pub fn from_bytes(bytes: &[u8]) -> Option<Skill> {
        let (words, []) = bytes.as_chunks() else { return None };
        let mut reader = Reader(words);
        let (players, questions) = (reader.count()?, reader.count()?);
        let (has_running_scores, heeds_playouts) = (reader.word()? != 0, reader.word()? != 0);
        let [stakes, spread, of_result, of_margin, point, length, looseness] = reader.numbers()?;
        ((1..=MAX_SEATS).contains(&players) && stakes > 0.0 && length > 0.0 && looseness > 0.0)
            .then_some(())?;
        let usual = (0..players).map(|_| reader.numbers()).collect::<Option<_>>()?;
        let trust = (0..questions).map(|_| Some((Key(reader.word()?), reader.numbers::<1>()?[0])));
        let trust = trust.collect::<Option<_>>()?;
        let (actor, critic) = (reader.network(1)?, reader.network(players)?);
        let utility =
            Utility { usual, weights: [of_result, of_margin], spread, point, has_running_scores };
        reader.0.is_empty().then_some(Skill {
            actor,
            critic,
            utility,
            stakes,
            looseness,
            heeds_playouts,
            trust,
            length,
        })
    }
}

struct Reader<'a>(&'a [[u8; 4]]);

impl Reader<'_> {
    fn word(&mut self) -> Option<u32> {
        self.0.split_off_first().copied().map(u32::from_le_bytes)
    }

    fn count(&mut self) -> Option<usize> {
        Some(self.word()? as usize)
    }

    fn numbers<const N: usize>(&mut self) -> Option<[f32; N]> {
        let words = self.0.split_off(..N)?;
        let numbers = std::array::from_fn(|at| f32::from_le_bytes(words[at]));
        numbers.iter().all(|it| it.is_finite()).then_some(numbers)
    }

    fn network(&mut self, outputs: usize) -> Option<Network> {
        let (slots, rows) = (self.count()?, self.count()?);
        let slots = (0..slots).map(|_| self.word()).collect::<Option<_>>()?;
        let rows = (0..rows).map(|_| self.numbers::<WIDTH>().map(Row)).collect::<Option<_>>()?;
        Network::from_parts(outputs, rows, slots)
    }
}
