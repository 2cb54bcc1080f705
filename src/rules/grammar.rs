//! The word classes and cues that the reader asks for by name. Their members are in `rules/`.

use super::named_enum;

named_enum! {
    /// A class under `[words]`. The first few come from a word's shape, not from a list.
    pub(crate) enum Word {
        Any = "any",
        Number = "number",
        Code = "code",
        Name = "name",
        Participle = "participle",
        Gerund = "gerund",
        Plural = "plural",

        Verb = "verb",
        PlainVerb = "plain-verb",
        NounVerb = "noun-verb",
        StateVerb = "state-verb",
        RiskyVerb = "risky-verb",
        LightVerb = "light-verb",
        OwnParticiple = "own-participle",
        VerbPrefix = "verb-prefix",
        Particle = "particle",
        Compound = "compound",
        Invariant = "invariant",
        Abbreviation = "abbreviation",

        Determiner = "determiner",
        Universal = "universal",
        Pronoun = "pronoun",
        Addressee = "addressee",
        SubjectPronoun = "subject-pronoun",
        Preposition = "preposition",
        Conjunction = "conjunction",
        Relative = "relative",
        Adverb = "adverb",
        Empty = "empty",
        Be = "be",
        Get = "get",
        Auxiliary = "auxiliary",
        Negation = "negation",
        NegativeSubject = "negative-subject",
        Needs = "needs",
        Only = "only",
        Filler = "filler",
        Foreign = "foreign",

        Condition = "condition",
        Exception = "exception",
        Reason = "reason",
        Before = "before",
        After = "after",
        Until = "until",
        Instead = "instead",

        OpensRequire = "opens-require",
        OpensForbid = "opens-forbid",
        OpensAllow = "opens-allow",
        OpensPrefer = "opens-prefer",
        OpensAvoid = "opens-avoid",
        OpensExcuse = "opens-excuse",
        ModalMust = "modal-must",
        ModalMay = "modal-may",
        ModalExcuse = "modal-excuse",
        Required = "required",
        Forbidden = "forbidden",
        Allowed = "allowed",
        Preferred = "preferred",
        Discouraged = "discouraged",

        NeutralLabel = "neutral-label",
        Placeholder = "placeholder",
        Yes = "yes",
        No = "no",
    }
}

named_enum! {
    /// A list of patterns under `[cues]`.
    pub(crate) enum Cue {
        Approval = "approval",
        Check = "check",
        Unapproved = "unapproved",
        Unchecked = "unchecked",
        Standing = "standing",
        Waiver = "waiver",
        Restraint = "restraint",
        Prescribes = "prescribes",
        Superseded = "superseded",
        WrongExample = "wrong-example",
        MarkedException = "marked-exception",
        Innocent = "innocent",
        LeadForbid = "lead-forbid",
        LeadRequire = "lead-require",
        LeadAllow = "lead-allow",
        LeadAsk = "lead-ask",
        LeadFree = "lead-free",
        LeadExample = "lead-example",
        LeadSuperseded = "lead-superseded",
        ToneRules = "tone-rules",
        ToneDescribes = "tone-describes",
    }
}
