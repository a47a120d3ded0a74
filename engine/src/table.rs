//! Hashing and a hash table that stay quick in a debug build, where the standard ones do not.

/// A hash of `text` that is never 0, unless the text is empty.
#[inline(always)]
pub(crate) fn hash(text: &str) -> u64 {
    hash_bytes(text.as_bytes())
}

#[inline]
pub(crate) const fn hash_bytes(mut bytes: &[u8]) -> u64 {
    let mut state = bytes.len() as u64;
    if state == 0 {
        return 0;
    }
    while let [a, b, c, d, e, f, g, h, rest @ ..] = bytes {
        state = mix(state, u64::from_le_bytes([*a, *b, *c, *d, *e, *f, *g, *h]));
        bytes = rest;
    }
    // The first and last bytes may overlap, since the state holds the length.
    let tail = match bytes {
        [a, b, c, d, ..] => {
            let [.., e, f, g, h] = *bytes else { return state };
            u64::from_le_bytes([*a, *b, *c, *d, e, f, g, h])
        }
        [a, b, c] => *a as u64 | (*b as u64) << 8 | (*c as u64) << 16,
        [a, b] => *a as u64 | (*b as u64) << 8,
        [a] => *a as u64,
        _ => 0,
    };
    mix(state, tail)
}

const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;

/// Combines two hashes, in an order that matters. The result is never 0.
#[inline(always)]
pub(crate) const fn mix(first: u64, second: u64) -> u64 {
    let product = (first.rotate_left(23) ^ second ^ 0x2545_f491_4f6c_dd1d) as u128 * MULTIPLIER;
    (product as u64 ^ (product >> 64) as u64) | 1
}

/// A map from hashes other than 0 to small values.
#[derive(Clone, Debug)]
pub(crate) struct Table<V> {
    slots: Box<[(u64, V)]>,
    used: usize,
}

impl<V: Copy + Default> Table<V> {
    pub fn with_capacity(keys: usize) -> Self {
        Self { slots: vec![(0, V::default()); (keys + keys / 2 + 8).next_power_of_two()].into(), used: 0 }
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut at = (key >> 20) as usize & mask;
        while self.slots[at].0 != key && self.slots[at].0 != 0 {
            at = (at + 1) & mask;
        }
        at
    }

    /// The value under `key`, or the default.
    pub fn get(&self, key: u64) -> V {
        self.slots[self.slot(key)].1
    }

    /// The value under `key`, which starts as the default.
    #[inline]
    pub fn entry(&mut self, key: u64) -> &mut V {
        if self.used * 3 >= self.slots.len() * 2 {
            self.grow();
        }
        let key = if key == 0 { 2 } else { key };
        let at = self.slot(key);
        if self.slots[at].0 == 0 {
            self.slots[at].0 = key;
            self.used += 1;
        }
        &mut self.slots[at].1
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_capacity(self.used * 2));
        for &(key, value) in old.slots.iter().filter(|(key, _)| *key != 0) {
            *self.entry(key) = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_keeps_its_values_as_it_grows() {
        let mut table = Table::<u32>::with_capacity(0);
        for n in 1..5000 {
            *table.entry(hash(&n.to_string())) += n;
        }
        assert!((1..5000).all(|n| table.get(hash(&n.to_string())) == n));
        assert_eq!(table.get(hash("absent")), 0);
    }
}
