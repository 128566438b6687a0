// The reader's best reply to the champion's search. Here a value is the reader's, which is minus the payoff.
//
// A *reach* is the chance that the champion has each hand and has played as it has. The reader looks two moves ahead
// from its likeliest raises, and four from the best of those.

#include <math.h>

#include "round.h"

enum { OPENINGS_TRIED = 20, RAISES_TRIED = 7, LATER_RAISES_TRIED = 3, RAISES_DEEPENED = 2 };
enum { NO_MOVE = -1 };
static const float LIKELY_REPLY = 0.1f;  // After a rarer one, the reader only guesses what a raise is worth.
static const float NEGLIGIBLE = 1e-9f;
static const float COST_OF_A_RANK = 0.03f;  // Small raises are tried first.
static const float GOOD_ENOUGH = 0.9f;
static const float GUESSED_RISK = 0.2f;  // that a raise goes wrong although it is true

// A bid's rank or, after those, a challenge and spot on.
typedef struct {
    int move;
    float value;
} Choice;

// A reach, summed by the matches that the champion holds of each face.
typedef struct {
    float of[FACES][MATCHES];
    float total;
} Masses;

static const int *own_matches;  // [face]

static Choice best_choice(const Round *round, Line *line, const float *reach, int tried, int deepened);

static Masses masses_of(const Round *round, const float *reach) {
    Masses masses = {{{0}}, 0};
    for (int hand = 0; hand < round->champion_hands; hand++) {
        if (reach[hand] == 0)
            continue;
        masses.total += reach[hand];
        for (int face = 0; face < FACES; face++)
            masses.of[face][round->champion_held[face * round->champion_hands + hand]] += reach[hand];
    }
    return masses;
}

static float value_of_ending(const Round *round, const Masses *masses, int ending, int bid) {
    int face = round->face[bid];
    const float *payoffs = payoffs_of(round, ending, bid, own_matches[face]);
    float value = 0;
    for (int matches = 0; matches < MATCHES; matches++)
        value -= masses->of[face][matches] * payoffs[matches];
    return value;
}

// Give the value of the line's last bid, which is the reader's. After a likely reply it tries that many raises.
static float value_of_bid(const Round *round, Line *line, const float *reach, int tried) {
    const float *odds = search_odds(round, line);
    float value = 0;
    for (int move = 0; move < MOVES; move++) {
        float after[MOST_HANDS];
        float chance = 0;
        for (int hand = 0; hand < round->champion_hands; hand++) {
            after[hand] = reach[hand] * odds[move * round->champion_hands + hand];
            chance += after[hand];
        }
        if (chance < NEGLIGIBLE)
            continue;
        if (move < REACH) {
            Line *reply = line_after(line, line->bid + 1 + move);
            value += best_choice(round, reply, after, chance > LIKELY_REPLY ? tried : 0, 0).value;
        } else {
            Masses masses = masses_of(round, after);
            int ending = move == CHALLENGE ? CHAMPION_CHALLENGES : CHAMPION_SPOTS;
            value += value_of_ending(round, &masses, ending, line->bid);
        }
    }
    return value;
}

static void consider(Choice *best, int move, float value) {
    if (value > best->value)
        *best = (Choice){move, value};
}

// Take the bid with the highest score off the list.
static int take_the_best(const Round *round, float *scores) {
    Choice best = {NO_MOVE, -INFINITY};
    for (int bid = 0; bid < round->bids; bid++)
        consider(&best, bid, scores[bid]);
    if (best.move != NO_MOVE)
        scores[best.move] = -INFINITY;
    return best.move;
}

// Choose among the calls and the `tried` likeliest raises, and look further from the `deepened` best of those.
static Choice best_choice(const Round *round, Line *line, const float *reach, int tried, int deepened) {
    Masses masses = masses_of(round, reach);
    Choice best = {NO_MOVE, -INFINITY};
    if (line->before) {
        consider(&best, round->bids, value_of_ending(round, &masses, READER_CHALLENGES, line->bid));
        if (round->allows_spot_on)
            consider(&best, round->bids + 1, value_of_ending(round, &masses, READER_SPOTS, line->bid));
    }

    float promise[MOST_BIDS];
    float values[MOST_BIDS];
    for (int bid = 0; bid < round->bids; bid++) {
        promise[bid] = -INFINITY;
        values[bid] = -INFINITY;
        if (bid <= line->bid || !(line->before || round->can_open[bid]))
            continue;
        float if_challenged = value_of_ending(round, &masses, CHAMPION_CHALLENGES, bid);
        promise[bid] = if_challenged - COST_OF_A_RANK * (bid - line->bid) * masses.total;
        if (!tried)
            consider(&best, bid, (1 - GUESSED_RISK) * if_challenged - GUESSED_RISK * masses.total);
    }

    for (int count = 0; count < tried && best.value <= GOOD_ENOUGH * masses.total; count++) {
        int bid = take_the_best(round, promise);
        if (bid == NO_MOVE)
            break;
        values[bid] = value_of_bid(round, line_after(line, bid), reach, 0);
        consider(&best, bid, values[bid]);
    }
    for (int count = 0; count < deepened && best.value <= GOOD_ENOUGH * masses.total; count++) {
        int bid = take_the_best(round, values);
        if (bid == NO_MOVE)
            break;
        consider(&best, bid, value_of_bid(round, line_after(line, bid), reach, LATER_RAISES_TRIED));
    }
    return best;
}

// Give the reader's move after this line, or NO_MOVE if search would never have made the champion's bids in it.
int best_reply(const Round *round, Line *line, const int *matches) {
    float reach[MOST_HANDS];
    for (int hand = 0; hand < round->champion_hands; hand++)
        reach[hand] = round->champion_chance[hand];
    for (Line *made = line; made && made->before; made = made->before->before) {
        int move = made->bid - made->before->bid - 1;
        if (move >= REACH)
            return NO_MOVE;
        const float *odds = search_odds(round, made->before) + move * round->champion_hands;
        for (int hand = 0; hand < round->champion_hands; hand++)
            reach[hand] *= odds[hand];
    }

    float total = masses_of(round, reach).total;
    if (total == 0)
        return NO_MOVE;
    for (int hand = 0; hand < round->champion_hands; hand++)
        reach[hand] /= total;
    own_matches = matches;
    return best_choice(round, line, reach, line->before ? RAISES_TRIED : OPENINGS_TRIED, RAISES_DEEPENED).move;
}
