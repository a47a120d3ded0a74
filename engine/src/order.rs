//! Stable sorting that is compiled once. The standard sort is compiled anew for each comparison, which made up a
//! sixth of the code in every user's build.

use std::cmp::Ordering;

/// Sorts a slice. Equal items keep their order.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Works out each key once, and none for a lone item: some keys read a file or the whole screen.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        for (a, b) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that sort `count` items, which `compare` knows by their places.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::with_capacity(count);
    for start in 0..count {
        // Walks one cycle of the permutation, and marks each of its places as settled.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn each_key_is_worked_out_once_and_none_for_a_lone_item() {
        for (mut items, expected) in [(vec![7], vec![]), (vec![3, 1, 2], vec![3, 1, 2])] {
            let mut asked = Vec::new();
            items.order_by_key(|&item| {
                asked.push(item);
                item
            });
            assert_eq!(asked, expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_sorts_as_the_standard_stable_sort_does(keys in prop::collection::vec(0..8_u8, 0..40)) {
            let mut expected: Vec<_> = keys.into_iter().enumerate().collect();
            let (mut by_key, mut by_comparison) = (expected.clone(), expected.clone());
            expected.sort_by_key(|item| item.1);
            by_key.order_by_key(|item| item.1);
            by_comparison.order_by(|a, b| a.1.cmp(&b.1));
            prop_assert_eq!(&by_key, &expected);
            prop_assert_eq!(&by_comparison, &expected);
        }
    }
}
