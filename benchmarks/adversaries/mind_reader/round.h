// What the C code knows of a round that the champion's search plays. search_reply.py fills it in, field for field.
// A bid is its rank, and a hand is its number. Every payoff is the champion's.

#include <stdbool.h>

enum {
    FACES = 6,
    MATCHES = 8,  // room for 0 to 5 of them, padded so that the compiler can add them in one step
    MOST_HANDS = 252,
    MOST_BIDS = 60,
    REACH = 30,  // how many of the next bids search weighs
};

// The champion's moves are the next REACH bids, and then these.
enum { CHALLENGE = REACH, SPOT_ON, MOVES };

// The ways in which a round can end.
enum { CHAMPION_CHALLENGES, CHAMPION_SPOTS, READER_CHALLENGES, READER_SPOTS };

// What the champion has learnt of the reader's openings, or of its raises.
typedef struct {
    const double *by_hand;  // [bid][reader's hand]
    const double *by_step;  // [standing bid + 1][bid]
    const double *by_talk;  // [feature]
} Bidding;

typedef struct {
    int bids;
    int reader_hands;
    int champion_hands;
    bool allows_spot_on;
    const int *face;                // [bid]
    const int *can_open;            // [bid]
    const int *reader_held;         // [face][hand]
    const int *champion_held;       // [face][hand]
    const double *reader_chance;    // [hand]
    const double *champion_chance;  // [hand]
    const float *payoffs;           // [ending][bid][reader's matches][champion's matches]
    const double *call_scores;      // [call][bid][reader's hand], as learnt
    const double *call_by_talk;     // [call][feature]
    Bidding opening;
    Bidding raising;
} Round;

// A sequence of bids. They form a tree, in which what has been worked out is kept for later rounds.
typedef struct Line {
    struct Line *before;
    struct Line *after[MOST_BIDS];
    int bid;         // the last one, or -1
    double *belief;  // [reader's hand]: the champion's, where it is to move
    float *odds;     // [move][champion's hand], likewise
} Line;

Line *line_after(Line *line, int bid);
const float *search_odds(const Round *round, Line *line);

// Give the payoffs of an ending, by the champion's matches.
static inline const float *payoffs_of(const Round *round, int ending, int bid, int reader_matches) {
    return round->payoffs + ((ending * round->bids + bid) * MATCHES + reader_matches) * MATCHES;
}

static inline int smaller(int one, int other) {
    return one < other ? one : other;
}
