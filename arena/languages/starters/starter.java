// A Liar's Dice bot. `play` is called on each of your turns.
// stdout is only for answers: use System.err for your log.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

// The class isn't public, so the file may have any name.
class Bot {
    final Random random = new Random(); // Arena seeds it, so games can be repeated.
    Json params;

    Move play(Turn turn) {
        // Too quick to call? Try 0.1 in place of 0.25. And what do the earlier bids say?
        if (turn.raises.isEmpty() || (turn.bid != null && turn.chance(turn.bid) < param("doubt", 0.25))) {
            return Move.CHALLENGE; // or Move.SPOT_ON
        }
        Bid best = turn.raises.get(0);
        for (Bid bid : turn.raises) {
            if (turn.chance(bid) > turn.chance(best)) best = bid;
        }
        return Move.bid(best.quantity, best.face); // Any legal bid will do.
    }

    /** A round has ended, and every hand is shown. This is the place to learn who bluffs. */
    void onReveal(Reveal reveal) {}

    void onGameOver(GameOver result) {}

    /** A number among your settings, or `usual` if it wasn't given. */
    double param(String name, double usual) {
        return params.get(name).isNull() ? usual : params.get(name).number();
    }

    // ---- What a bot is told, and the odds ----

    static class Turn {
        int game, round, seat;
        int total;        // the dice in play, yours included
        int[] dice;       // your hand
        int[] counts;     // each seat's number of dice
        List<Bid> bids;   // this round's bids, oldest first
        Bid bid;          // the standing bid, or null if you open
        List<Bid> raises; // the lowest legal bid on each face. Empty when no raise is left
        boolean wild;     // whether ones are wild, as the round stands
        boolean palifico; // whether it is a palifico round
        Rules rules;      // the league's, as its rules page names them
        double bankMs; // the time in your bank, or 0 if there is none. Think for a 20th of it, and it never runs out

        /** How many of your dice count as the face, wild ones included. */
        int held(int face) {
            int count = 0;
            for (int die : dice) {
                if (die == face || (die == 1 && onesAreWild(face))) count++;
            }
            return count;
        }

        /** The chance that a bid is true, by your dice alone. */
        double chance(Bid bid) {
            double fewer = 0, enough = 0;
            for (int count = 0; count <= total; count++) {
                double exactly = chanceExact(new Bid(count, bid.face));
                if (count < bid.quantity) fewer += exactly;
                else enough += exactly;
            }
            // The smaller sum is the more precise, and a certainty is exactly 1.
            return fewer < enough ? 1 - fewer : enough;
        }

        /** The chance that a bid is exactly true, by your dice alone. */
        double chanceExact(Bid bid) {
            int needed = bid.quantity - held(bid.face), hidden = total - dice.length;
            if (needed < 0 || needed > hidden) return 0;
            double each = onesAreWild(bid.face) ? 2.0 / 6 : 1.0 / 6, result = 1;
            for (int i = 0; i < hidden; i++) result *= i < needed ? each * (hidden - i) / (i + 1) : 1 - each;
            return result;
        }

        boolean onesAreWild(int face) {
            return face != 1 && wild;
        }
    }

    static class Bid {
        final int quantity, face;
        int seat; // who made the bid, or in `raises` may make it

        Bid(int quantity, int face) {
            this.quantity = quantity;
            this.face = face;
        }
    }

    static class Rules {
        int dice;
        String ones, opener, stakes, foul;
        boolean spotOn, calza, palifico;
    }

    static class Reveal {
        int game, round, caller;
        List<int[]> hands = new ArrayList<>();
        List<Bid> bids;
        String call;   // "challenge", "spot_on" or "fault"
        Integer count; // the dice that matched, or null after a fault
        int[] losers;  // Nobody loses to a right calza
        int[] counts;  // each seat's dice afterwards. Empty unless the rules are extended
    }

    static class GameOver {
        int game;
        int[] places;
    }

    static class Move {
        static final Move CHALLENGE = new Move("{\"action\":\"challenge\"}");
        static final Move SPOT_ON = new Move("{\"action\":\"spot_on\"}");
        final String json;

        private Move(String json) {
            this.json = json;
        }

        static Move bid(int quantity, int face) {
            return new Move("{\"action\":\"bid\",\"quantity\":" + quantity + ",\"face\":" + face + "}");
        }
    }

    // ---- Reading JSON. It trusts Arena to send valid JSON, and leaves the escapes in a string as they are. ----

    static class Json {
        final String source; // one value
        private List<Json> items;

        Json(String source) {
            this.source = source.trim();
        }

        /** An array's items, or an object's keys and values in turn. */
        List<Json> items() {
            if (items != null) return items;
            items = new ArrayList<>();
            boolean quoted = false;
            for (int at = 0, start = 1, depth = 0; at < source.length(); at++) {
                char c = source.charAt(at);
                if (c == '\\') at++;
                else if (c == '"') quoted = !quoted;
                else if (quoted) continue;
                else if (c == '[' || c == '{') depth++;
                else if (c == ']' || c == '}' ? --depth == 0 : depth == 1 && (c == ',' || c == ':')) {
                    Json item = new Json(source.substring(start, at));
                    if (!item.source.isEmpty()) items.add(item);
                    start = at + 1;
                }
            }
            return items;
        }

        Json get(String key) {
            for (int i = 0; i + 1 < items().size(); i += 2) {
                if (items.get(i).text().equals(key)) return items.get(i + 1);
            }
            return new Json("null");
        }

        boolean isNull() { return source.equals("null"); }
        boolean isTrue() { return source.equals("true"); }
        int integer() { return Integer.parseInt(source); }
        double number() { return Double.parseDouble(source); }
        String text() { return source.startsWith("\"") ? source.substring(1, source.length() - 1) : source; }
        String text(String otherwise) { return isNull() ? otherwise : text(); }
    }

    // ---- The protocol: one message a line. Keys and types that it doesn't know are ignored. ----

    static int[] readInts(Json array) {
        int[] ints = new int[array.items().size()];
        for (int i = 0; i < ints.length; i++) ints[i] = array.items().get(i).integer();
        return ints;
    }

    static List<Bid> readBids(Json array, int mySeat) {
        List<Bid> bids = new ArrayList<>();
        for (Json item : array.items()) {
            Bid bid = new Bid(item.get("quantity").integer(), item.get("face").integer());
            bid.seat = item.get("seat").isNull() ? mySeat : item.get("seat").integer();
            bids.add(bid);
        }
        return bids;
    }

    static Turn readTurn(Json message, Rules rules) {
        Turn turn = new Turn();
        turn.game = message.get("game").integer();
        turn.round = message.get("round").integer();
        turn.seat = message.get("seat").integer();
        turn.dice = readInts(message.get("dice"));
        turn.counts = readInts(message.get("counts"));
        for (int count : turn.counts) turn.total += count;
        turn.bids = readBids(message.get("bids"), turn.seat);
        turn.bid = turn.bids.isEmpty() ? null : turn.bids.get(turn.bids.size() - 1);
        turn.raises = readBids(message.get("raises"), turn.seat);
        turn.wild = message.get("wild").isNull() ? !rules.ones.equals("plain") : message.get("wild").isTrue();
        turn.palifico = message.get("palifico").isTrue();
        turn.rules = rules;
        turn.bankMs = message.get("bank_ms").isNull() ? 0 : message.get("bank_ms").number();
        return turn;
    }

    static Reveal readReveal(Json message) {
        Reveal reveal = new Reveal();
        reveal.game = message.get("game").integer();
        reveal.round = message.get("round").integer();
        for (Json hand : message.get("hands").items()) reveal.hands.add(readInts(hand));
        reveal.bids = readBids(message.get("bids"), 0);
        reveal.call = message.get("call").text();
        reveal.caller = message.get("caller").integer();
        if (!message.get("count").isNull()) reveal.count = message.get("count").integer();
        reveal.losers = readInts(message.get("losers"));
        reveal.counts = readInts(message.get("counts"));
        return reveal;
    }

    public static void main(String[] arguments) throws IOException {
        Bot bot = new Bot();
        Rules rules = new Rules();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Json message = new Json(line);
            String type = message.get("type").text();
            if (type.equals("hello")) {
                Json given = message.get("rules");
                rules.dice = given.get("dice").integer();
                rules.ones = given.get("ones").text();
                rules.opener = given.get("opener").text("loser");
                rules.stakes = given.get("stakes").text("one");
                rules.foul = given.get("foul").text("out");
                rules.spotOn = given.get("spot_on").isTrue();
                rules.calza = given.get("calza").isTrue();
                rules.palifico = given.get("palifico").isTrue();
                bot.params = message.get("params");
                bot.random.setSeed(message.get("seed").integer());
                System.out.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                System.out.println(bot.play(readTurn(message, rules)).json);
            } else if (type.equals("reveal")) {
                bot.onReveal(readReveal(message));
            } else if (type.equals("game_over")) {
                GameOver result = new GameOver();
                result.game = message.get("game").integer();
                result.places = readInts(message.get("places"));
                bot.onGameOver(result);
            }
            System.out.flush();
        }
    }
}
