// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use fprintf(stderr, ...) for your log.
#define _POSIX_C_SOURCE 200809L
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { int *at, length; } Ints;
typedef struct { int quantity, face, seat; } Bid;  // `seat` made the bid, or in `raises` may make it
typedef struct { Bid *at; int length; } Bids;
typedef struct { int dice; char ones[16], opener[16], stakes[16], foul[16]; bool spot_on, calza, palifico; } Rules;
typedef struct { enum { BID, CHALLENGE, SPOT_ON } action; Bid bid; } Move;

// The lists in these three last until your function returns, so copy what you want to remember.
typedef struct {
    int game, round, seat, total;  // total: the dice in play, yours included
    Ints dice, counts;             // your hand; each seat's number of dice
    Bids bids;                     // this round's bids, oldest first. Empty if you open
    Bids raises;                   // the lowest legal bid on each face. Empty when no raise is left
    Rules rules;                   // the league's, as its rules page names them
    bool wild, palifico;           // whether ones are wild as the round stands; whether it is a palifico round
    int bank_ms;  // the time in your bank, or 0 if the league has none. Think for a 20th of it, and it never runs out
} Turn;

typedef struct {
    int game, round, seats, caller, count;  // count: the dice that matched, or -1 after a fault
    Ints *hands, losers;                    // a hand for each seat; nobody loses to a right calza
    Ints counts;                            // each seat's dice afterwards. Empty unless the rules are extended
    Bids bids;
    char call[16];  // "challenge", "spot_on" or "fault"
} Reveal;

typedef struct { int game; Ints places; } GameOver;

int held(const Turn *turn, int face);            // how many of your dice count as `face`, wild ones included
double chance(const Turn *turn, Bid bid);        // that a bid is true, by your dice alone
double chance_exact(const Turn *turn, Bid bid);  // that it is exactly true
double random_fraction(void);                    // from 0 up to 1. Arena seeds it, so games can be repeated
double param(const char *name, double usual);    // a number among your settings, or `usual` if it wasn't given

// ---- Your bot ----

Move play(const Turn *turn) {
    Bids bids = turn->bids, raises = turn->raises;
    // Too quick to call? Try 0.1 in place of 0.25. And what do the earlier bids say of the others' dice?
    if (raises.length == 0 || (bids.length > 0 && chance(turn, bids.at[bids.length - 1]) < param("doubt", 0.25)))
        return (Move){.action = CHALLENGE};  // or SPOT_ON

    Bid best = raises.at[0];
    for (int i = 1; i < raises.length; i++)
        if (chance(turn, raises.at[i]) > chance(turn, best)) best = raises.at[i];
    return (Move){.action = BID, .bid = best};  // Any legal bid will do: .bid = {.quantity = 3, .face = 5}
}

// A round has ended, and every hand is shown. This is the place to learn who bluffs.
void on_reveal(const Reveal *reveal) { (void)reveal; }

void on_game_over(const GameOver *result) { (void)result; }

// ---- Odds and random numbers ----

static bool ones_are_wild(const Turn *turn, int face) { return face != 1 && turn->wild; }

int held(const Turn *turn, int face) {
    int count = 0;
    for (int i = 0; i < turn->dice.length; i++)
        count += turn->dice.at[i] == face || (turn->dice.at[i] == 1 && ones_are_wild(turn, face));
    return count;
}

double chance_exact(const Turn *turn, Bid bid) {
    int needed = bid.quantity - held(turn, bid.face), hidden = turn->total - turn->dice.length;
    double each = ones_are_wild(turn, bid.face) ? 2.0 / 6 : 1.0 / 6, result = needed >= 0 && needed <= hidden;
    for (int i = 0; i < hidden; i++) result *= i < needed ? each * (hidden - i) / (i + 1) : 1 - each;
    return result;
}

double chance(const Turn *turn, Bid bid) {
    double fewer = 0, enough = 0;
    for (Bid count = {.face = bid.face}; count.quantity <= turn->total; count.quantity++)
        *(count.quantity < bid.quantity ? &fewer : &enough) += chance_exact(turn, count);
    return fewer < enough ? 1 - fewer : enough;  // The smaller sum is the more precise, and a certainty is exactly 1.
}

static uint64_t random_state;

double random_fraction(void) {  // SplitMix64
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) / 9007199254740992.0;
}

// ---- Reading JSON. It trusts Arena to send valid JSON, and leaves the escapes in a string as they are. ----

typedef const char *Json;  // where a value starts in the line, or NULL if there is none

static Json after_spaces(Json at) { return at + strspn(at, " \t\r\n"); }

// The first item of an array or an object. An object's items are its keys and values in turn.
static Json first(Json list) {
    if (!list || (*list != '[' && *list != '{')) return NULL;
    list = after_spaces(list + 1);
    return strchr("]}", *list) ? NULL : list;
}

static Json next(Json at) {
    int depth = 0;
    for (bool quoted = false; at && *at && depth >= 0; at++) {
        if (*at == '\\' && at[1]) at++;
        else if (*at == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (*at == '[' || *at == '{') depth++;
        else if (*at == ']' || *at == '}') depth--;
        else if (depth == 0 && (*at == ',' || *at == ':')) return after_spaces(at + 1);
    }
    return NULL;
}

static bool is_text(Json value, const char *text) {
    size_t size = strlen(text);
    return value && *value == '"' && strncmp(value + 1, text, size) == 0 && value[size + 1] == '"';
}

static Json get(Json object, const char *key) {
    for (Json at = first(object); at; at = next(next(at)))
        if (is_text(at, key)) return next(at);
    return NULL;
}

static int integer(Json value, int otherwise) { return value && *value != 'n' ? atoi(value) : otherwise; }

static bool boolean(Json value, bool otherwise) { return value ? *value == 't' : otherwise; }

static void read_word(Json value, char word[16]) { if (value) sscanf(value, "\"%15[^\"]", word); }

// Memory for each item of an array. The caller frees it.
static void *room_for(Json array, size_t item_size) {
    size_t items = 1;
    for (Json at = first(array); at; at = next(at)) items++;
    void *room = calloc(items, item_size);
    if (!room) abort();
    return room;
}

// ---- The protocol: one message a line. Keys and types that it doesn't know are ignored. ----

static Ints read_ints(Json array) {
    Ints ints = {room_for(array, sizeof(int)), 0};
    for (Json at = first(array); at; at = next(at)) ints.at[ints.length++] = integer(at, 0);
    return ints;
}

static Bids read_bids(Json array, int my_seat) {
    Bids bids = {room_for(array, sizeof(Bid)), 0};
    for (Json at = first(array); at; at = next(at))
        bids.at[bids.length++] =
            (Bid){integer(get(at, "quantity"), 0), integer(get(at, "face"), 0), integer(get(at, "seat"), my_seat)};
    return bids;
}

static char *hello;

double param(const char *name, double usual) {
    Json value = get(get(hello, "params"), name);
    return value ? atof(value) : usual;
}

static Rules answer_hello(Json message) {
    hello = strdup(message);
    Json given = get(message, "rules");
    Rules rules = {
        .dice = integer(get(given, "dice"), 0), .spot_on = boolean(get(given, "spot_on"), true),
        .calza = boolean(get(given, "calza"), false), .palifico = boolean(get(given, "palifico"), false),
        .opener = "loser", .stakes = "one", .foul = "out",
    };
    read_word(get(given, "ones"), rules.ones), read_word(get(given, "opener"), rules.opener);
    read_word(get(given, "stakes"), rules.stakes), read_word(get(given, "foul"), rules.foul);
    random_state = (uint64_t)integer(get(message, "seed"), 0);
    puts("{\"ready\":true}");
    return rules;
}

static void answer_turn(Json message, Rules rules) {
    int seat = integer(get(message, "seat"), 0);
    Turn turn = {
        .game = integer(get(message, "game"), 0), .round = integer(get(message, "round"), 0), .seat = seat,
        .dice = read_ints(get(message, "dice")), .counts = read_ints(get(message, "counts")), .rules = rules,
        .bids = read_bids(get(message, "bids"), seat), .raises = read_bids(get(message, "raises"), seat),
        .wild = boolean(get(message, "wild"), strcmp(rules.ones, "plain") != 0),
        .palifico = boolean(get(message, "palifico"), false), .bank_ms = integer(get(message, "bank_ms"), 0),
    };
    for (int i = 0; i < turn.counts.length; i++) turn.total += turn.counts.at[i];
    Move move = play(&turn);
    if (move.action != BID) printf("{\"action\":\"%s\"}\n", move.action == SPOT_ON ? "spot_on" : "challenge");
    else printf("{\"action\":\"bid\",\"quantity\":%d,\"face\":%d}\n", move.bid.quantity, move.bid.face);
    free(turn.dice.at), free(turn.counts.at), free(turn.bids.at), free(turn.raises.at);
}

static void hear_reveal(Json message) {
    Json hands = get(message, "hands");
    Reveal reveal = {
        .game = integer(get(message, "game"), 0), .round = integer(get(message, "round"), 0),
        .caller = integer(get(message, "caller"), 0), .count = integer(get(message, "count"), -1),
        .hands = room_for(hands, sizeof(Ints)), .losers = read_ints(get(message, "losers")),
        .bids = read_bids(get(message, "bids"), 0), .counts = read_ints(get(message, "counts")),
    };
    for (Json at = first(hands); at; at = next(at)) reveal.hands[reveal.seats++] = read_ints(at);
    read_word(get(message, "call"), reveal.call);
    on_reveal(&reveal);
    for (int seat = 0; seat < reveal.seats; seat++) free(reveal.hands[seat].at);
    free(reveal.hands), free(reveal.losers.at), free(reveal.counts.at), free(reveal.bids.at);
}

static void hear_game_over(Json message) {
    GameOver result = {integer(get(message, "game"), 0), read_ints(get(message, "places"))};
    on_game_over(&result);
    free(result.places.at);
}

int main(void) {
    Rules rules = {0};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        Json message = after_spaces(line), type = get(message, "type");
        if (is_text(type, "hello")) rules = answer_hello(message);
        else if (is_text(type, "turn")) answer_turn(message, rules);
        else if (is_text(type, "reveal")) hear_reveal(message);
        else if (is_text(type, "game_over")) hear_game_over(message);
        fflush(stdout);
    }
    free(line);
    return 0;
}
