// What the champion's search would do with each hand: its Search.odds at two seats, for all hands at once.
// A test keeps the two alike.
//
// Until search picks a best move, a value is a sum with a term for each face, which depends on the matches held of
// that face. So the work is done for each such *holding*, of which there are far fewer than hands.

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "round.h"

// These are the champion's own settings.
enum { OPENING_REACH = 60, RAISING_REACH = 20, TALK_MEMORY = 12, TALK_FEATURES = 4, RAREST = 4 };
static const double DOUBT = 0.03;
static const float MIXING = 0.015f;
static const float LIKELY_REPLY = 0.02f;

static const float NEGLIGIBLE = 1e-7f;
static const float ILLEGAL = -100;

typedef struct {
    float of[FACES][MATCHES];
} ByHolding;

// What the bids so far add to the scores of the reader's moves, by face.
typedef struct {
    double bid_odds[FACES];
    double call_score[2][FACES];
} Talk;

typedef struct {
    double raise;
    double challenge;
    double spot_on;
} Answers;

// The turn that is being worked out. Its raises are numbered from 0, and so are the reader's replies to them.
static struct {
    int first;  // the rank of raise 0
    int raises;
    const double *belief;
    float replies[REACH][REACH][MOST_HANDS];  // [raise][reply][reader's hand]: the chance of that hand and reply
    float reply_chance[REACH][REACH];
    ByHolding plain_bid[REACH][MOST_HANDS];  // a raise's value if the champion then challenges any reply
    float values[MOVES][MOST_HANDS];         // by the champion's hand
} turn;

// Weigh the bids of `line`. `is_readers` says who made its last.
static Talk talk_of(const Round *round, const Bidding *bidding, const Line *line, bool is_readers) {
    double features[FACES][TALK_FEATURES] = {{0}};
    if (line->before)
        features[round->face[line->bid]][3] = 1;
    for (int age = 0; line->before && age < TALK_MEMORY; age++) {
        double *said = features[round->face[line->bid]];
        if (is_readers) {
            said[0] = 1;
        } else {
            said[1] = 1;
            said[2] = 0.5;
        }
        is_readers = !is_readers;
        line = line->before;
    }

    Talk talk = {{0}, {{0}}};
    for (int face = 0; face < FACES; face++) {
        double bid_score = 0;
        for (int feature = 0; feature < TALK_FEATURES; feature++) {
            double said = features[face][feature];
            bid_score += said * bidding->by_talk[feature];
            for (int call = 0; call < 2; call++)
                talk.call_score[call][face] += said * round->call_by_talk[call * TALK_FEATURES + feature];
        }
        talk.bid_odds[face] = exp(bid_score);
    }
    return talk;
}

static double call_odds(const Round *round, const Talk *talk, int call, int bid, int hand) {
    double score = round->call_scores[(call * round->bids + bid) * round->reader_hands + hand];
    return expf(fmin(fmax(score + talk->call_score[call][round->face[bid]], -30), 30));
}

// Give the chances with which the champion expects a hand to answer a bid.
static Answers answers_to(const Round *round, const Talk *talk, int bid, int hand) {
    double raise = bid + 1 < round->bids;
    double challenge = call_odds(round, talk, 0, bid, hand);
    double spot_on = round->allows_spot_on ? call_odds(round, talk, 1, bid, hand) : 0;
    double sum = raise + challenge + spot_on;
    return (Answers){raise / sum, challenge / sum, spot_on / sum};
}

// Give the odds of one of the reader's bids, but for the factor that depends on its hand.
static double step_odds(const Round *round, const Bidding *bidding, const Talk *talk, int standing, int bid) {
    return bidding->by_step[(standing + 1) * round->bids + bid] * talk->bid_odds[round->face[bid]];
}

// Add up, for each of the reader's hands, the odds of its raises below `stop`.
static void sum_odds(const Round *round, const Bidding *bidding, const Talk *talk, int standing, int stop,
                     double *sums) {
    memset(sums, 0, round->reader_hands * sizeof *sums);
    for (int bid = standing + 1; bid < stop; bid++) {
        double step = step_odds(round, bidding, talk, standing, bid);
        for (int hand = 0; hand < round->reader_hands; hand++)
            sums[hand] += step * bidding->by_hand[bid * round->reader_hands + hand];
    }
}

// Give what the champion believes of the reader's hand, by Bayes' rule on the reader's bids.
static const double *belief_at(const Round *round, Line *line) {
    if (!line->before)
        return round->reader_chance;
    if (line->belief)
        return line->belief;
    int standing = line->before->bid;
    bool is_opening = standing < 0;
    Line *earlier = is_opening ? line->before : line->before->before;
    const double *prior = belief_at(round, earlier);
    const Bidding *bidding = is_opening ? &round->opening : &round->raising;
    int stop = smaller(standing + 1 + (is_opening ? OPENING_REACH : RAISING_REACH), round->bids);
    if (line->bid >= stop)
        return prior;

    Talk talk = talk_of(round, bidding, earlier, true);
    double sums[MOST_HANDS];
    sum_odds(round, bidding, &talk, standing, stop, sums);
    double step = step_odds(round, bidding, &talk, standing, line->bid);
    double *belief = malloc(round->reader_hands * sizeof *belief);
    double total = 0;
    for (int hand = 0; hand < round->reader_hands; hand++) {
        double raise = is_opening ? 1 : answers_to(round, &talk, standing, hand).raise;
        double likelihood = raise * step * bidding->by_hand[line->bid * round->reader_hands + hand] / sums[hand];
        belief[hand] = prior[hand] * (likelihood + 1e-100);
        total += belief[hand];
    }
    for (int hand = 0; hand < round->reader_hands; hand++)
        belief[hand] = (1 - DOUBT) * belief[hand] / total + DOUBT * prior[hand];
    line->belief = belief;
    return belief;
}

// Add the payoffs of an ending, against one of the reader's hands, with this weight.
static inline void add_ending(const Round *round, ByHolding *sum, float weight, int ending, int bid, int hand) {
    int face = round->face[bid];
    int held = round->reader_held[face * round->reader_hands + hand];
    const float *restrict payoffs = payoffs_of(round, ending, bid, held);
    float *restrict terms = sum->of[face];
    for (int matches = 0; matches < MATCHES; matches++)
        terms[matches] += weight * payoffs[matches];
}

static inline void add_weighted(ByHolding *restrict sum, float weight, const ByHolding *restrict term) {
    for (int face = 0; face < FACES; face++)
        for (int matches = 0; matches < MATCHES; matches++)
            sum->of[face][matches] += weight * term->of[face][matches];
}

// Turn a value by holding into one for each of the champion's hands.
static void spread(const Round *round, const ByHolding *value, float *restrict by_hand) {
    for (int hand = 0; hand < round->champion_hands; hand++) {
        float sum = 0;
        for (int face = 0; face < FACES; face++)
            sum += value->of[face][round->champion_held[face * round->champion_hands + hand]];
        by_hand[hand] = sum;
    }
}

static void keep_the_greater(const Round *round, float *restrict best, const float *restrict other) {
    for (int hand = 0; hand < round->champion_hands; hand++)
        best[hand] = other[hand] > best[hand] ? other[hand] : best[hand];
}

static void value_a_call(const Round *round, int ending, int bid, const float *reach, float *by_hand) {
    ByHolding value = {{{0}}};
    for (int hand = 0; hand < round->reader_hands; hand++)
        add_ending(round, &value, reach[hand], ending, bid, hand);
    spread(round, &value, by_hand);
}

// Forecast the replies to a raise, and value it as if the champion would challenge any of them.
static void value_a_raise(const Round *round, const Talk *talk, int raise) {
    int bid = turn.first + raise;
    double sums[MOST_HANDS];
    sum_odds(round, &round->raising, talk, bid, turn.first + turn.raises, sums);
    double steps[REACH];
    for (int reply = raise + 1; reply < turn.raises; reply++) {
        steps[reply] = step_odds(round, &round->raising, talk, bid, turn.first + reply);
        turn.reply_chance[raise][reply] = 0;
    }

    ByHolding value = {{{0}}};
    for (int hand = 0; hand < round->reader_hands; hand++) {
        Answers answers = answers_to(round, talk, bid, hand);
        ByHolding *plain = &turn.plain_bid[raise][hand];
        memset(plain, 0, sizeof *plain);
        add_ending(round, plain, answers.challenge, READER_CHALLENGES, bid, hand);
        add_ending(round, plain, answers.spot_on, READER_SPOTS, bid, hand);
        double scale = answers.raise / sums[hand];
        for (int reply = raise + 1; reply < turn.raises; reply++) {
            double by_hand = round->raising.by_hand[(turn.first + reply) * round->reader_hands + hand];
            double chance = scale * steps[reply] * by_hand;
            turn.replies[raise][reply][hand] = 0;
            if (chance > NEGLIGIBLE) {
                add_ending(round, plain, chance, CHAMPION_CHALLENGES, turn.first + reply, hand);
                turn.replies[raise][reply][hand] = chance * turn.belief[hand];
                turn.reply_chance[raise][reply] += chance * turn.belief[hand];
            }
        }
        add_weighted(&value, turn.belief[hand], plain);
    }
    spread(round, &value, turn.values[raise]);
}

// Add to a raise's value what the champion gains by answering a reply as well as it can, instead of challenging.
static void look_ahead(const Round *round, int raise, int reply) {
    const float *reach = turn.replies[raise][reply];
    float challenging[MOST_HANDS];
    float best[MOST_HANDS];
    float other[MOST_HANDS];
    value_a_call(round, CHAMPION_CHALLENGES, turn.first + reply, reach, challenging);
    memcpy(best, challenging, sizeof best);
    if (round->allows_spot_on) {
        value_a_call(round, CHAMPION_SPOTS, turn.first + reply, reach, other);
        keep_the_greater(round, best, other);
    }
    for (int answer = reply + 1; answer < turn.raises; answer++) {
        ByHolding value = {{{0}}};
        for (int hand = 0; hand < round->reader_hands; hand++)
            if (reach[hand] > NEGLIGIBLE)
                add_weighted(&value, reach[hand], &turn.plain_bid[answer][hand]);
        spread(round, &value, other);
        keep_the_greater(round, best, other);
    }
    for (int hand = 0; hand < round->champion_hands; hand++)
        turn.values[raise][hand] += best[hand] - challenging[hand];
}

// Say whether looking ahead could bring a raise near enough to the best move for any hand to make it.
static bool has_hope(const Round *round, int raise, const float *best) {
    float room = RAREST * MIXING;
    for (int reply = raise + 1; reply < turn.raises; reply++)
        if (turn.reply_chance[raise][reply] > LIKELY_REPLY)
            room += 2 * turn.reply_chance[raise][reply];
    for (int hand = 0; hand < round->champion_hands; hand++)
        if (turn.values[raise][hand] + room > best[hand])
            return true;
    return false;
}

// Value every move but for the look ahead.
static void value_the_moves(const Round *round, Line *line) {
    turn.first = line->bid + 1;
    turn.raises = smaller(REACH, round->bids - turn.first);
    turn.belief = belief_at(round, line);
    for (int move = 0; move < MOVES; move++)
        for (int hand = 0; hand < round->champion_hands; hand++)
            turn.values[move][hand] = ILLEGAL;

    if (line->before) {
        float reach[MOST_HANDS];
        for (int hand = 0; hand < round->reader_hands; hand++)
            reach[hand] = turn.belief[hand];
        value_a_call(round, CHAMPION_CHALLENGES, line->bid, reach, turn.values[CHALLENGE]);
        if (round->allows_spot_on)
            value_a_call(round, CHAMPION_SPOTS, line->bid, reach, turn.values[SPOT_ON]);
    }
    Talk talk = talk_of(round, &round->raising, line, true);
    for (int raise = 0; raise < turn.raises; raise++) {
        value_a_raise(round, &talk, raise);
        if (!line->before && !round->can_open[raise])
            for (int hand = 0; hand < round->champion_hands; hand++)
                turn.values[raise][hand] = ILLEGAL;
    }
}

// Give each move's chance by [move][champion's hand]. Those that are nearly as good as the best get one too.
static float *mixed(const Round *round, const float *best) {
    unsigned hands = round->champion_hands;
    float *odds = calloc(hands, MOVES * sizeof *odds);
    for (unsigned hand = 0; hand < hands; hand++) {
        float sum = 0;
        for (int move = 0; move < MOVES; move++) {
            float shortfall = (best[hand] - turn.values[move][hand]) / MIXING;
            if (shortfall < RAREST) {
                odds[move * hands + hand] = expf(-shortfall);
                sum += odds[move * hands + hand];
            }
        }
        for (int move = 0; move < MOVES; move++)
            odds[move * hands + hand] /= sum;
    }
    return odds;
}

// Give the champion's odds by [move][champion's hand], after a line at which it is to move.
const float *search_odds(const Round *round, Line *line) {
    if (line->odds)
        return line->odds;
    value_the_moves(round, line);
    float best[MOST_HANDS];
    memcpy(best, turn.values[0], sizeof best);
    for (int move = 1; move < MOVES; move++)
        keep_the_greater(round, best, turn.values[move]);

    for (int raise = 0; raise < turn.raises; raise++) {
        if (!has_hope(round, raise, best))
            continue;
        for (int reply = raise + 1; reply < turn.raises; reply++)
            if (turn.reply_chance[raise][reply] > LIKELY_REPLY)
                look_ahead(round, raise, reply);
        keep_the_greater(round, best, turn.values[raise]);
    }
    line->odds = mixed(round, best);
    return line->odds;
}
