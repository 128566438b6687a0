// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use std::cerr for your log.
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

struct Bid { int quantity = 0, face = 0, seat = 0; };  // `seat` made the bid, or in `raises` may make it
struct Rules { int dice; std::string ones, opener, stakes, foul; bool spot_on, calza, palifico; };
enum Action { BID, CHALLENGE, SPOT_ON };
struct Move { Action action; Bid bid = {}; };

struct Turn {
    int game, round, seat;
    std::vector<int> dice, counts;  // your hand; each seat's number of dice
    std::vector<Bid> bids;          // this round's bids, oldest first. Empty if you open
    std::vector<Bid> raises;        // the lowest legal bid on each face. Empty when no raise is left
    Rules rules;                    // the league's, as its rules page names them
    bool wild, palifico;            // whether ones are wild as the round stands; whether it is a palifico round
    int bank_ms;  // the time in your bank, or 0 if the league has none. Think for a 20th of it, and it never runs out

    int total() const;                   // the dice in play, yours included
    int held(int face) const;            // how many of your dice count as `face`, wild ones included
    double chance(Bid bid) const;        // that a bid is true, by your dice alone
    double chance_exact(Bid bid) const;  // that it is exactly true
};

struct Reveal {
    int game, round;
    std::vector<std::vector<int>> hands;
    std::vector<Bid> bids;
    std::string call;  // "challenge", "spot_on" or "fault"
    int caller;
    std::optional<int> count;  // the dice that matched. Empty after a fault
    std::vector<int> losers;   // Nobody loses to a right calza
    std::vector<int> counts;   // each seat's dice afterwards. Empty unless the rules are extended
};

struct GameOver { int game; std::vector<int> places; };

std::mt19937 generator;  // Arena seeds it, so games can be repeated.
double random_fraction() { return std::uniform_real_distribution<>()(generator); }  // from 0 up to 1
double param(std::string_view name, double usual);  // a number among your settings, or `usual` if it wasn't given

// ---- Your bot ----

Move play(const Turn &turn) {
    // Too quick to call? Try 0.1 in place of 0.25. And what do the earlier bids say of the others' dice?
    if (turn.raises.empty() || (!turn.bids.empty() && turn.chance(turn.bids.back()) < param("doubt", 0.25)))
        return {CHALLENGE};  // or {SPOT_ON}

    Bid best = turn.raises.front();
    for (Bid bid : turn.raises)
        if (turn.chance(bid) > turn.chance(best)) best = bid;
    return {BID, best};  // Any legal bid will do: {BID, {quantity, face}}
}

// A round has ended, and every hand is shown. This is the place to learn who bluffs.
void on_reveal([[maybe_unused]] const Reveal &reveal) {}

void on_game_over([[maybe_unused]] const GameOver &result) {}

// ---- Odds ----

int Turn::total() const {
    int sum = 0;
    for (int count : counts) sum += count;
    return sum;
}

int Turn::held(int face) const {
    int count = 0;
    for (int die : dice) count += die == face || (die == 1 && wild);
    return count;
}

double Turn::chance_exact(Bid bid) const {
    int needed = bid.quantity - held(bid.face), hidden = total() - int(dice.size());
    double each = wild && bid.face != 1 ? 2.0 / 6 : 1.0 / 6, result = needed >= 0 && needed <= hidden;
    for (int i = 0; i < hidden; i++) result *= i < needed ? each * (hidden - i) / (i + 1) : 1 - each;
    return result;
}

double Turn::chance(Bid bid) const {
    double fewer = 0, enough = 0;
    for (int count = 0; count <= total(); count++)
        (count < bid.quantity ? fewer : enough) += chance_exact({count, bid.face});
    return fewer < enough ? 1 - fewer : enough;  // The smaller sum is the more precise, and a certainty is exactly 1.
}

// ---- Reading JSON. It trusts Arena to send valid JSON, and leaves the escapes in a string as they are. ----

class Json {
    std::string_view source;  // one value, within the line

public:
    explicit Json(std::string_view value) {
        size_t start = value.find_first_not_of(" \t\r"), end = value.find_last_not_of(" \t\r");
        if (start != value.npos) source = value.substr(start, end + 1 - start);
    }

    // An array's items, or an object's keys and values in turn.
    std::vector<Json> items() const {
        std::vector<Json> found;
        size_t start = 1;
        int depth = 0;
        bool quoted = false;
        for (size_t at = 0; at < source.size(); at++) {
            char c = source[at];
            if (c == '\\') at++;
            else if (c == '"') quoted = !quoted;
            else if (quoted) continue;
            else if (c == '[' || c == '{') depth++;
            else if (c == ']' || c == '}' ? --depth == 0 : depth == 1 && (c == ',' || c == ':')) {
                Json item(source.substr(start, at - start));
                if (!item.source.empty()) found.push_back(item);
                start = at + 1;
            }
        }
        return found;
    }

    Json operator[](std::string_view key) const {
        std::vector<Json> all = items();
        for (size_t i = 0; i + 1 < all.size(); i += 2)
            if (all[i].text() == key) return all[i + 1];
        return Json("null");
    }

    bool is_null() const { return source == "null"; }
    bool boolean(bool otherwise = false) const { return is_null() ? otherwise : source == "true"; }
    double number() const { return std::stod(std::string(source)); }
    int integer() const { return int(number()); }
    std::string text(std::string_view otherwise = "") const {
        return std::string(source[0] == '"' ? source.substr(1, source.size() - 2) : otherwise);
    }
};

// ---- The protocol: one message a line. Keys and types that it doesn't know are ignored. ----

std::string hello;

double param(std::string_view name, double usual) {
    Json value = Json(hello)["params"][name];
    return value.is_null() ? usual : value.number();
}

std::vector<int> read_ints(Json array) {
    std::vector<int> ints;
    for (Json item : array.items()) ints.push_back(item.integer());
    return ints;
}

std::vector<Bid> read_bids(Json array, int my_seat = 0) {
    std::vector<Bid> bids;
    for (Json bid : array.items()) {
        Json seat = bid["seat"];
        bids.push_back({bid["quantity"].integer(), bid["face"].integer(), seat.is_null() ? my_seat : seat.integer()});
    }
    return bids;
}

Turn read_turn(Json message, const Rules &rules) {
    int seat = message["seat"].integer();
    return {message["game"].integer(), message["round"].integer(), seat, read_ints(message["dice"]),
            read_ints(message["counts"]), read_bids(message["bids"]), read_bids(message["raises"], seat), rules,
            message["wild"].boolean(rules.ones != "plain"), message["palifico"].boolean(),
            message["bank_ms"].is_null() ? 0 : message["bank_ms"].integer()};
}

Reveal read_reveal(Json message) {
    Reveal reveal = {message["game"].integer(), message["round"].integer(), {}, read_bids(message["bids"]),
                     message["call"].text(), message["caller"].integer(), {}, read_ints(message["losers"]),
                     read_ints(message["counts"])};
    for (Json hand : message["hands"].items()) reveal.hands.push_back(read_ints(hand));
    if (!message["count"].is_null()) reveal.count = message["count"].integer();
    return reveal;
}

std::string encode(Move move) {
    if (move.action != BID) return move.action == SPOT_ON ? R"({"action":"spot_on"})" : R"({"action":"challenge"})";
    return R"({"action":"bid","quantity":)" + std::to_string(move.bid.quantity) +
           R"(,"face":)" + std::to_string(move.bid.face) + "}";
}

int main() {
    std::ios::sync_with_stdio(false);
    Rules rules = {};
    for (std::string line; std::getline(std::cin, line);) {
        Json message(line);
        std::string type = message["type"].text();
        if (type == "hello") {
            hello = line;
            Json given = message["rules"];
            rules = {given["dice"].integer(), given["ones"].text(), given["opener"].text("loser"),
                     given["stakes"].text("one"), given["foul"].text("out"), given["spot_on"].boolean(),
                     given["calza"].boolean(), given["palifico"].boolean()};
            generator.seed(unsigned(message["seed"].integer()));
            std::cout << R"({"ready":true})" << std::endl;
        } else if (type == "turn") {
            std::cout << encode(play(read_turn(message, rules))) << std::endl;
        } else if (type == "reveal") {
            on_reveal(read_reveal(message));
        } else if (type == "game_over") {
            on_game_over({message["game"].integer(), read_ints(message["places"])});
        }
    }
}
