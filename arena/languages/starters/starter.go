// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use log.Println for your log.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
)

func play(turn Turn) Move {
	// Too quick to call? Try 0.1 in place of 0.25. And what do the earlier bids say of the others' dice?
	if len(turn.Raises) == 0 || len(turn.Bids) > 0 && turn.Chance(turn.Bids[len(turn.Bids)-1]) < param("doubt", 0.25) {
		return Challenge // or SpotOn
	}
	best := turn.Raises[0]
	for _, bid := range turn.Raises {
		if turn.Chance(bid) > turn.Chance(best) {
			best = bid
		}
	}
	return Raise(best.Quantity, best.Face) // Any legal bid will do.
}

// A round has ended, and every hand is shown. This is the place to learn who bluffs.
func onReveal(reveal Reveal) {}

func onGameOver(result GameOver) {}

// ---- What a bot is told, and what it may answer ----

type Bid struct {
	Quantity, Face int
	Seat           int // who made the bid, or in Raises may make it
}

// Rules are the league's, as its rules page names them.
type Rules struct {
	Dice                       int
	Ones, Opener, Stakes, Foul string
	Calza, Palifico            bool
	SpotOn                     bool `json:"spot_on"`
}

type Turn struct {
	Game, Round, Seat int
	Dice              []int // your hand
	Counts            []int // each seat's number of dice
	Bids              []Bid // this round's bids, oldest first. Empty if you open
	Raises            []Bid // the lowest legal bid on each face. Empty when no raise is left
	Wild, Palifico    bool  // whether ones are wild as the round stands; whether it is a palifico round
	Rules             Rules
	// BankMs is the time in your bank, or 0 if the league has none. Think for a 20th of it, and it never runs out.
	BankMs float64 `json:"bank_ms"`
}

type Reveal struct {
	Game, Round int
	Hands       [][]int
	Bids        []Bid
	Call        string // "challenge", "spot_on" or "fault"
	Caller      int
	Count       *int  // the dice that matched. nil after a fault
	Losers      []int // Nobody loses to a right calza
	Counts      []int // each seat's dice afterwards. Empty unless the rules are extended
}

type GameOver struct {
	Game   int
	Places []int
}

type Move struct {
	Action   string `json:"action"`
	Quantity int    `json:"quantity,omitempty"`
	Face     int    `json:"face,omitempty"`
}

var Challenge, SpotOn = Move{Action: "challenge"}, Move{Action: "spot_on"}

func Raise(quantity, face int) Move { return Move{"bid", quantity, face} }

// ---- Odds and random numbers ----

// Arena seeds it, so games can be repeated. Try random.Float64().
var random *rand.Rand

// Total is the dice in play, yours included.
func (turn Turn) Total() (total int) {
	for _, count := range turn.Counts {
		total += count
	}
	return total
}

// Held is how many of your dice count as face, wild ones included.
func (turn Turn) Held(face int) (count int) {
	for _, die := range turn.Dice {
		if die == face || die == 1 && turn.onesAreWild(face) {
			count++
		}
	}
	return count
}

// Chance is how likely a bid is to be true, by your dice alone.
func (turn Turn) Chance(bid Bid) float64 {
	var fewer, enough float64
	for count := 0; count <= turn.Total(); count++ {
		if exactly := turn.ChanceExact(Bid{Quantity: count, Face: bid.Face}); count < bid.Quantity {
			fewer += exactly
		} else {
			enough += exactly
		}
	}
	if fewer < enough { // The smaller sum is the more precise, and a certainty is exactly 1.
		return 1 - fewer
	}
	return enough
}

// ChanceExact is how likely a bid is to be exactly true, by your dice alone.
func (turn Turn) ChanceExact(bid Bid) float64 {
	needed, hidden := bid.Quantity-turn.Held(bid.Face), turn.Total()-len(turn.Dice)
	if needed < 0 || needed > hidden {
		return 0
	}
	each, result := 1.0/6, 1.0
	if turn.onesAreWild(bid.Face) {
		each = 2.0 / 6
	}
	for i := 0; i < hidden; i++ {
		if i < needed {
			result *= each * float64(hidden-i) / float64(i+1)
		} else {
			result *= 1 - each
		}
	}
	return result
}

func (turn Turn) onesAreWild(face int) bool { return face != 1 && turn.Wild }

// ---- The protocol: one message a line. Keys and types that it doesn't know are ignored. ----

type Hello struct {
	Rules  Rules
	Seed   int64
	Params map[string]any
}

var hello Hello

// param is a number among your settings, or `usual` if it wasn't given.
func param(name string, usual float64) float64 {
	if value, isGiven := hello.Params[name]; isGiven {
		return value.(float64)
	}
	return usual
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var message json.RawMessage
		err := input.Decode(&message)
		if err == io.EOF {
			return
		}
		must(err)
		switch read(message, struct{ Type string }{}).Type {
		case "hello":
			hello = read(message, Hello{Rules: Rules{Opener: "loser", Stakes: "one", Foul: "out"}})
			random = rand.New(rand.NewSource(hello.Seed))
			must(output.Encode(map[string]bool{"ready": true}))
		case "turn":
			turn := read(message, Turn{Wild: hello.Rules.Ones != "plain"})
			turn.Rules = hello.Rules
			for i := range turn.Raises {
				turn.Raises[i].Seat = turn.Seat
			}
			must(output.Encode(play(turn)))
		case "reveal":
			onReveal(read(message, Reveal{}))
		case "game_over":
			onGameOver(read(message, GameOver{}))
		}
	}
}

// read leaves a field of value as it is if the message lacks its key.
func read[T any](message json.RawMessage, value T) T {
	must(json.Unmarshal(message, &value))
	return value
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
