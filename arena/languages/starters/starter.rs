// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use eprintln! for your log.
#![allow(dead_code)] // There are fields and helpers here for you to grow into.

/// What your bot remembers. Add fields of your own.
#[derive(Default)]
struct Bot {
    random: Random, // Arena seeds it, so games can be repeated.
    params: String,
}

impl Bot {
    fn play(&mut self, turn: &Turn) -> Move {
        // Too quick to call? Try 0.1 in place of 0.25. And what do the earlier bids say?
        let doubt = self.param("doubt", 0.25);
        if turn.raises.is_empty() || turn.bids.last().map_or(false, |&bid| turn.chance(bid) < doubt) {
            return Move::Challenge; // or Move::SpotOn
        }
        let mut best = turn.raises[0];
        for &bid in &turn.raises {
            if turn.chance(bid) > turn.chance(best) {
                best = bid;
            }
        }
        Move::Bid(best.quantity, best.face) // Any legal bid will do.
    }

    /// A round has ended, and every hand is shown. This is the place to learn who bluffs.
    fn on_reveal(&mut self, _reveal: &Reveal) {}

    fn on_game_over(&mut self, _result: &GameOver) {}

    /// A number or a boolean among your settings, or `usual` if it wasn't given.
    fn param<T: std::str::FromStr>(&self, name: &str, usual: T) -> T {
        Json(&self.params).get(name).parse().unwrap_or(usual)
    }
}

// ---- What a bot is told, and what it may answer ----

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    Bid(usize, usize), // a quantity and a face
    Challenge,
    SpotOn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bid {
    quantity: usize,
    face: usize,
    seat: usize, // who made the bid, or in `raises` may make it
}

/// The league's, as its rules page names them.
#[derive(Clone, Debug, Default)]
struct Rules {
    dice: usize,
    ones: String,
    opener: String,
    stakes: String,
    foul: String,
    spot_on: bool,
    calza: bool,
    palifico: bool,
}

#[derive(Clone, Debug)]
struct Turn {
    game: usize,
    round: usize,
    seat: usize,
    dice: Vec<usize>,   // your hand
    counts: Vec<usize>, // each seat's number of dice
    bids: Vec<Bid>,     // this round's bids, oldest first. Empty if you open
    raises: Vec<Bid>,   // the lowest legal bid on each face. Empty when no raise is left
    wild: bool,         // whether ones are wild, as the round stands
    palifico: bool,     // whether it is a palifico round
    rules: Rules,
    bank_ms: f64, // the time in your bank, or 0 if the league has none. Think for a 20th of it, and it never runs out
}

#[derive(Clone, Debug)]
struct Reveal {
    game: usize,
    round: usize,
    hands: Vec<Vec<usize>>,
    bids: Vec<Bid>,
    call: String, // "challenge", "spot_on" or "fault"
    caller: usize,
    count: Option<usize>, // the dice that matched. None after a fault
    losers: Vec<usize>,   // Nobody loses to a right calza
    counts: Vec<usize>,   // each seat's dice afterwards. Empty unless the rules are extended
}

#[derive(Clone, Debug)]
struct GameOver {
    game: usize,
    places: Vec<usize>,
}

// ---- Odds and random numbers ----

impl Turn {
    /// The dice in play, yours included.
    fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    /// How many of your dice count as `face`, wild ones included.
    fn held(&self, face: usize) -> usize {
        self.dice.iter().filter(|&&die| die == face || (die == 1 && self.ones_are_wild(face))).count()
    }

    /// The chance that a bid is true, by your dice alone.
    fn chance(&self, bid: Bid) -> f64 {
        let exactly = |quantity| self.chance_exact(Bid { quantity, ..bid });
        let fewer: f64 = (0..bid.quantity).map(exactly).sum();
        let enough: f64 = (bid.quantity..=self.total()).map(exactly).sum();
        // The smaller sum is the more precise, and a certainty is exactly 1.
        if fewer < enough { 1.0 - fewer } else { enough }
    }

    /// The chance that a bid is exactly true, by your dice alone.
    fn chance_exact(&self, bid: Bid) -> f64 {
        let hidden = self.total() - self.dice.len();
        let each = if self.ones_are_wild(bid.face) { 2.0 / 6.0 } else { 1.0 / 6.0 };
        match bid.quantity.checked_sub(self.held(bid.face)) {
            Some(needed) if needed <= hidden => (0..hidden)
                .map(|i| if i < needed { each * (hidden - i) as f64 / (i + 1) as f64 } else { 1.0 - each })
                .product(),
            _ => 0.0,
        }
    }

    fn ones_are_wild(&self, face: usize) -> bool {
        face != 1 && self.wild
    }
}

#[derive(Default)]
struct Random(u64); // SplitMix64

impl Random {
    /// From 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d049bb133111eb);
        ((bits ^ bits >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }
}

// ---- Reading JSON. It trusts Arena to send valid JSON, and leaves the escapes in a string as they are. ----

/// One value, within the line.
#[derive(Clone, Copy)]
struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// An array's items, or an object's keys and values in turn.
    fn items(self) -> Vec<Json<'a>> {
        let (mut items, mut start, mut depth, mut quoted) = (Vec::new(), 1, 0, false);
        let mut bytes = self.0.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth > 1 => depth -= 1,
                b']' | b'}' | b',' | b':' if depth == 1 => {
                    items.push(Json(self.0[start..at].trim()));
                    start = at + 1;
                }
                _ => {}
            }
        }
        items.retain(|item| !item.0.is_empty());
        items
    }

    fn get(self, key: &str) -> Json<'a> {
        self.items().chunks_exact(2).find(|pair| pair[0].text() == key).map_or(Json("null"), |pair| pair[1])
    }

    fn text(self) -> &'a str {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(self.0)
    }

    fn text_or(self, otherwise: &str) -> String {
        if self.0 == "null" { otherwise } else { self.text() }.to_string()
    }

    /// A number or a boolean, unless the value is null or missing.
    fn parse<T: std::str::FromStr>(self) -> Option<T> {
        self.0.parse().ok()
    }

    fn integer(self) -> usize {
        self.parse().expect("a whole number")
    }
}

// ---- The protocol: one message a line. Keys and types that it doesn't know are ignored. ----

fn read_integers(array: Json) -> Vec<usize> {
    array.items().into_iter().map(Json::integer).collect()
}

fn read_bids(array: Json, my_seat: usize) -> Vec<Bid> {
    let read = |bid: Json| Bid {
        quantity: bid.get("quantity").integer(),
        face: bid.get("face").integer(),
        seat: bid.get("seat").parse().unwrap_or(my_seat),
    };
    array.items().into_iter().map(read).collect()
}

fn main() {
    let (mut bot, mut rules, mut seat) = (Bot::default(), Rules::default(), 0);
    for line in std::io::stdin().lines() {
        let line = line.expect("a line of UTF-8");
        let get = |key| Json(line.trim()).get(key);
        match get("type").text() {
            "hello" => {
                let given = get("rules");
                rules = Rules {
                    dice: given.get("dice").integer(),
                    ones: given.get("ones").text_or("never"),
                    opener: given.get("opener").text_or("loser"),
                    stakes: given.get("stakes").text_or("one"),
                    foul: given.get("foul").text_or("out"),
                    spot_on: given.get("spot_on").parse().unwrap_or(true),
                    calza: given.get("calza").parse().unwrap_or(false),
                    palifico: given.get("palifico").parse().unwrap_or(false),
                };
                seat = get("seat").integer();
                bot.params = get("params").0.to_string();
                bot.random = Random(get("seed").integer() as u64);
                println!(r#"{{"ready":true}}"#);
            }
            "turn" => {
                let turn = Turn {
                    game: get("game").integer(),
                    round: get("round").integer(),
                    seat,
                    dice: read_integers(get("dice")),
                    counts: read_integers(get("counts")),
                    bids: read_bids(get("bids"), seat),
                    raises: read_bids(get("raises"), seat),
                    wild: get("wild").parse().unwrap_or(rules.ones != "plain"),
                    palifico: get("palifico").parse().unwrap_or(false),
                    rules: rules.clone(),
                    bank_ms: get("bank_ms").parse().unwrap_or(0.0),
                };
                match bot.play(&turn) {
                    Move::Bid(quantity, face) => println!(r#"{{"action":"bid","quantity":{quantity},"face":{face}}}"#),
                    Move::Challenge => println!(r#"{{"action":"challenge"}}"#),
                    Move::SpotOn => println!(r#"{{"action":"spot_on"}}"#),
                }
            }
            "reveal" => bot.on_reveal(&Reveal {
                game: get("game").integer(),
                round: get("round").integer(),
                hands: get("hands").items().into_iter().map(read_integers).collect(),
                bids: read_bids(get("bids"), seat),
                call: get("call").text().to_string(),
                caller: get("caller").integer(),
                count: get("count").parse(),
                losers: read_integers(get("losers")),
                counts: read_integers(get("counts")),
            }),
            "game_over" => {
                bot.on_game_over(&GameOver { game: get("game").integer(), places: read_integers(get("places")) })
            }
            _ => {}
        }
    }
}
