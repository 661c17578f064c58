//! The encodings of "at most one of these is true".

mod clauses;
mod size;

pub(crate) use clauses::at_most_one;
pub(crate) use size::size;

/// How "at most one queen on this line" becomes clauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Amo {
    /// A clause for each pair, and no auxiliary variables. It is also called binomial.
    #[cfg_attr(feature = "cli", value(alias = "binomial"))]
    Pairwise,
    /// The sequential counter (Sinz, CP 2005).
    Sequential,
    /// Commander variables over groups of three (Klieber and Kwon, CFV 2007).
    Commander,
    /// The recursive two-dimensional product (Chen, ModRef 2010).
    Product,
    /// A binary code for each square (Frisch, Peugniez, Doggett and Nightingale, JAR 2005).
    Binary,
    /// A binary code for each pair of squares (Nguyen and Mai, SoICT 2015).
    Bimander,
    /// Pairwise while no row or column has more than 40 open squares, and product beyond.
    #[default]
    Auto,
}

impl Amo {
    /// Every encoding but [`Amo::Auto`].
    pub const CONCRETE: [Amo; 6] =
        [Amo::Pairwise, Amo::Sequential, Amo::Commander, Amo::Product, Amo::Binary, Amo::Bimander];

    pub(crate) fn resolve(self, longest_line: usize) -> Amo {
        match self {
            Amo::Auto if longest_line <= PAIRWISE_SQUARES => Amo::Pairwise,
            Amo::Auto => Amo::Product,
            chosen => chosen,
        }
    }

    /// The encoding that this one comes to on this many literals.
    pub(crate) fn for_length(self, literals: usize) -> Amo {
        match self {
            _ if literals < 2 => Amo::Pairwise,
            Amo::Commander | Amo::Product if literals <= RECURSION_BASE => Amo::Pairwise,
            chosen => chosen,
        }
    }

    /// How it says "at most one", in words.
    pub(crate) fn method(self) -> &'static str {
        match self {
            Amo::Pairwise | Amo::Auto => "by a clause for each pair",
            Amo::Sequential => "by the sequential counter",
            Amo::Commander => "by commander variables",
            Amo::Product => "by the product encoding",
            Amo::Binary => "by a binary code",
            Amo::Bimander => "by the bimander code",
        }
    }
}

/// It displays as its name in lower case.
impl std::fmt::Display for Amo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Past this length a line's pairs outnumber the product encoding's clauses about eightfold.
const PAIRWISE_SQUARES: usize = 40;

/// Up to this many literals the recursive encodings end in pairwise, which is no larger there.
const RECURSION_BASE: usize = 4;
const COMMANDER_GROUP: usize = 3;
const BIMANDER_GROUP: usize = 2;

fn product_width(literals: usize) -> usize {
    (literals - 1).isqrt() + 1
}

fn code_bits(groups: usize) -> u32 {
    groups.next_power_of_two().ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::clauses::{Builder, Clauses, Size};
    use crate::problem::Lit;
    use crate::sat::varisat::{SolveResult, Varisat, Watch};
    use itertools::{Itertools, iproduct};

    /// Lists every model, so it covers all 2^k rows of the truth table and every auxiliary value.
    #[test]
    fn every_encoding_has_the_truth_table_of_at_most_one() {
        for (amo, lean, k) in iproduct!(Amo::CONCRETE, [false, true], 2..=12) {
            let context = Default::default();
            let mut solver = Varisat::new(usize::MAX, Watch::of(&context));
            let mut builder = Builder::new(&mut solver, k, lean);
            at_most_one(amo, &(1..=k as Lit).collect_vec(), &mut builder);
            let variables = builder.size().variables as Lit;
            let mut inputs = vec![];
            while let SolveResult::Model(model) = solver.solve(&[]).unwrap() {
                let model = model.to_vec();
                let named = if lean { k as Lit } else { variables };
                solver.add(
                    &(1..=named).map(|v| if model.contains(&v) { -v } else { v }).collect_vec(),
                );
                inputs.push(model.into_iter().filter(|&v| v <= k as Lit).collect_vec());
            }
            inputs.sort();
            let expected = (0..=k as Lit).map(|v| if v == 0 { vec![] } else { vec![v] });
            assert_eq!(inputs, expected.collect_vec(), "{amo:?} lean={lean} k={k}");
        }
    }

    #[test]
    fn predicted_sizes_are_exact() {
        for (amo, lean, k) in iproduct!(Amo::CONCRETE, [false, true], 0..150) {
            let mut discard = |_: &[Lit]| {};
            let mut builder = Builder::new(&mut discard, k, lean);
            at_most_one(amo, &(1..=k as Lit).collect_vec(), &mut builder);
            assert_eq!(
                builder.size(),
                size(amo, k, lean) + Size { variables: k as u128, clauses: 0 },
                "{amo:?} {k}"
            );
        }
        assert_eq!(size(Amo::Sequential, 20, true), Size { variables: 19, clauses: 3 * 20 - 4 });
        assert_eq!(size(Amo::Binary, 16, true), Size { variables: 4, clauses: 16 * 4 });
    }
}
