//! A set of ASCII characters that takes one step to ask.

pub(super) struct Ascii([bool; 256]);

impl Ascii {
    pub const NONE: Self = Self::between(1, 0);
    pub const GRAPHIC: Self = Self::between(b'!', b'~');

    const fn between(first: u8, last: u8) -> Self {
        let (mut table, mut byte) = ([true; 256], 0);
        while byte < 0x80 {
            table[byte as usize] = first <= byte && byte <= last;
            byte += 1;
        }
        Self(table)
    }

    pub const fn with(mut self, mut bytes: &[u8], is_member: bool) -> Self {
        while let [byte, rest @ ..] = bytes {
            (self.0[*byte as usize], bytes) = (is_member, rest);
        }
        self
    }

    /// For a search by bytes, which must stop at each character that is not ASCII too.
    #[inline(always)]
    pub fn may_have(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    #[inline(always)]
    pub fn has(&self, c: char) -> bool {
        self.0[c as usize % 128]
    }
}
