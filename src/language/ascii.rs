//! A set of ASCII characters that takes one step to ask.

pub(super) struct Ascii([bool; 128]);

impl Ascii {
    pub const NONE: Self = Self([false; 128]);
    pub const GRAPHIC: Self = {
        let (mut table, mut byte) = ([false; 128], b'!');
        while byte <= b'~' {
            table[byte as usize] = true;
            byte += 1;
        }
        Self(table)
    };

    pub const fn with(mut self, mut bytes: &[u8], is_member: bool) -> Self {
        while let [byte, rest @ ..] = bytes {
            (self.0[*byte as usize], bytes) = (is_member, rest);
        }
        self
    }

    #[inline(always)]
    pub fn has(&self, c: char) -> bool {
        self.0[c as usize % 128]
    }
}
