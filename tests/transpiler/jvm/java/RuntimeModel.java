import dev.mochi.runtime.LongList;
import dev.mochi.runtime.MochiMap;
import dev.mochi.runtime.MochiSet;
import dev.mochi.runtime.RefList;
import dev.mochi.runtime.Sharing;
import dev.mochi.runtime.Str;
import dev.mochi.runtime.StrBuilder;
import dev.mochi.runtime.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Does random things to the runtime's values and to models that always copy, and compares them. */
public class RuntimeModel {
  static final int SLOTS = 5;
  static final int STEPS = 20_000;
  static final int[] CODE_POINTS = "aaaaaaaaaaaabbbb~\u007f\u00e9\u20ac\ud83d\ude00".codePoints().toArray();
  static final Comparator<String> BY_CODE_POINT =
      Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);
  static final Random RANDOM = new Random(47);

  public static void main(String[] arguments) {
    for (String mode : List.of("alone", "among threads")) {
      lists();
      queues();
      sets();
      strings();
      hashes();
      maps();
      removals();
      System.out.println(mode);
      Sharing.expectThreads();
    }
  }

  static void removals() {
    MochiMap<Str, Long> sorted = new MochiMap<>(Type.map(Type.STRING, Type.INT));
    MochiSet<Long> set = new MochiSet<>(Type.set(Type.INT));
    MochiSet<Long> earlier = set.copy();
    TreeMap<Str, Long> sortedModel = new TreeMap<>();
    Set<Long> model = new LinkedHashSet<>();
    List<Long> earlierModel = List.of();
    for (long step = 0; step < STEPS; step++) {
      long key = RANDOM.nextInt(300) * 64L;
      if (RANDOM.nextInt(10) < (step / 2000 % 2 == 0 ? 2 : 9)) {
        assert set.remove(key) == model.remove(key);
        assert sorted.remove(Str.of(key)) == (sortedModel.remove(Str.of(key)) != null);
      } else {
        set.include(key);
        model.add(key);
        sorted.putLong(Str.of(key), step);
        sortedModel.put(Str.of(key), step);
      }
      if (!model.isEmpty()) {
        assert set.<LongList>firstKeys(1).at(0) == model.iterator().next();
        assert sorted.<RefList<Str>>firstKeys(1).at(0).equals(sortedModel.firstKey());
      }
      if (RANDOM.nextInt(100) == 0) {
        assert set.toString().equals(model.toString());
        assert earlier.toString().equals(earlierModel.toString());
        assert sorted.values().toString().equals(sortedModel.values().toString());
        assert sorted.equals(sorted.copy());
        earlier = set.copy();
        earlierModel = List.copyOf(model);
      }
    }
  }

  static void lists() {
    LongList[] lists = new LongList[SLOTS];
    Arrays.setAll(lists, slot -> LongList.of());
    List<List<Long>> models = new ArrayList<>();
    for (int slot = 0; slot < SLOTS; slot++) {
      models.add(new ArrayList<>());
    }
    for (long step = 0; step < STEPS; step++) {
      int to = RANDOM.nextInt(SLOTS);
      int from = RANDOM.nextBoolean() ? to : RANDOM.nextInt(SLOTS);
      boolean owned = to == from;
      LongList list = lists[from];
      List<Long> model = new ArrayList<>(models.get(from));
      int size = model.size();
      switch (RANDOM.nextInt(size > 200 ? 1 : 12)) {
        case 0 -> {
          int start = RANDOM.nextInt(size / 8 + 1);
          int end = size - RANDOM.nextInt(size / 8 + 1);
          if (!owned) {
            list = list.sliced(start, end);
          } else if (start == 0) {
            list = list.keep(end);
          } else {
            list = end == size ? list.drop(start) : list.slice(start, end);
          }
          model = new ArrayList<>(model.subList(start, end));
        }
        case 1 -> {
          model = models.get(from);
          list = Sharing.share(list);
        }
        case 2, 3 -> {
          if (size > 0) {
            int index = RANDOM.nextInt(size);
            list.set(RANDOM.nextBoolean() ? index : index - size, step);
            models.get(from).set(index, step);
          }
          continue;
        }
        case 4 -> {
          int other = RANDOM.nextInt(SLOTS);
          list = owned && other != from ? list.concat(lists[other]) : list.concatenated(lists[other]);
          model.addAll(models.get(other));
        }
        case 5 -> {
          list = owned ? list.reverse() : list.reversed();
          Collections.reverse(model);
        }
        case 6 -> {
          list.reserve(RANDOM.nextInt(60) - 10);
          continue;
        }
        case 7 -> {
          if (!owned) {
            continue;
          }
          boolean afresh = RANDOM.nextInt(8) == 0;
          int count = 1 + RANDOM.nextInt(8);
          long value = RANDOM.nextBoolean() ? 0 : step;
          list = (afresh ? list.keep(0) : list).fill(value, count);
          model.subList(0, afresh ? size : 0).clear();
          model.addAll(Collections.nCopies(count, value));
        }
        default -> {
          list = owned ? list.append(step) : list.appended(step);
          model.add(step);
        }
      }
      lists[to] = list;
      models.set(to, model);
      assert model.isEmpty() || list.last() == model.getLast() : "last, step " + step;
      for (int slot = 0; slot < SLOTS; slot++) {
        assert items(lists[slot]).equals(models.get(slot)) : "list, step " + step;
      }
    }
  }

  /** A queue moves along its array and back, and the slices that were taken of it stay. */
  static void queues() {
    RefList<Str> queue = RefList.of(Type.STRING);
    RefList<Str> slice = queue.copy();
    List<Str> model = new ArrayList<>();
    List<Str> sliceModel = List.of();
    for (int step = 0; step < STEPS; step++) {
      if (RANDOM.nextInt(80) >= model.size()) {
        queue = queue.append(Str.of(step));
        model.add(Str.of(step));
      } else {
        queue = queue.drop(1);
        model.remove(0);
      }
      if (step % 997 == 0) {
        slice = queue.sliced(0, model.size());
        sliceModel = List.copyOf(model);
      }
      assert queue.equals(RefList.of(Type.STRING, model.toArray())) : "queue, step " + step;
      assert slice.equals(RefList.of(Type.STRING, sliceModel.toArray())) : "slice, step " + step;
    }
  }

  static List<Long> items(LongList list) {
    List<Long> items = new ArrayList<>();
    for (int i = 0; i < list.size(); i++) {
      items.add(list.get(i));
    }
    return items;
  }

  static void sets() {
    MochiSet<Long> empty = Sharing.share(new MochiSet<>(Type.set(Type.INT)));
    List<MochiSet<Long>> sets = new ArrayList<>(Collections.nCopies(SLOTS, empty));
    List<Set<Long>> models = new ArrayList<>(Collections.nCopies(SLOTS, Set.of()));
    for (int step = 0; step < STEPS / 10; step++) {
      int to = RANDOM.nextInt(SLOTS);
      int from = RANDOM.nextBoolean() ? to : RANDOM.nextInt(SLOTS);
      long element = (long) RANDOM.nextInt(300) << RANDOM.nextInt(2) * 40;
      Set<Long> model = new LinkedHashSet<>(models.get(from));
      model.add(element);
      models.set(to, model);
      sets.set(to, to == from ? sets.get(from).add(element) : sets.get(from).added(element));
      for (int slot = 0; slot < SLOTS; slot++) {
        assert items(sets.get(slot).items()).equals(List.copyOf(models.get(slot))) : step;
        assert sets.get(slot).contains(element) == models.get(slot).contains(element) : step;
      }
    }
  }

  static String word(int longest) {
    int alphabet = RANDOM.nextInt(20) == 0 ? CODE_POINTS.length : CODE_POINTS.length - 2;
    int[] points =
        RANDOM.ints(RANDOM.nextInt(longest), 0, alphabet).map(at -> CODE_POINTS[at]).toArray();
    return new String(points, 0, points.length);
  }

  /** Often one that is next to a change in the number of digits, or to an end of the range. */
  static long number() {
    long edge = RANDOM.nextInt(9) == 0 ? Long.MIN_VALUE : (long) Math.pow(10, RANDOM.nextInt(19));
    long near = (RANDOM.nextBoolean() ? edge : -edge) + RANDOM.nextInt(3) - 1;
    return RANDOM.nextBoolean() ? near : RANDOM.nextLong() >> RANDOM.nextInt(64);
  }

  /** Wherever a wide character stands, a change in any other place changes the hash. */
  static void hashes() {
    for (int wide = 0; wide < 20; wide++) {
      for (int changed = 0; changed < 20; changed++) {
        Set<Integer> seen = new LinkedHashSet<>();
        for (char letter = 'a'; letter < 'e'; letter++) {
          StringBuilder text = new StringBuilder("x".repeat(20));
          text.setCharAt(wide, '\u20ac');
          text.setCharAt(changed, letter);
          seen.add(Str.of(text.toString()).hashCode());
        }
        // The hash has a secret, so two may be equal by chance.
        assert seen.size() > 2 : "hashes, at " + wide + " and " + changed;
      }
    }
  }

  static void strings() {
    StrBuilder[] strings = new StrBuilder[SLOTS];
    Arrays.setAll(strings, slot -> new StrBuilder(Str.EMPTY));
    String[] models = new String[SLOTS];
    Arrays.fill(models, "");
    for (int step = 0; step < STEPS; step++) {
      int to = RANDOM.nextInt(SLOTS);
      int from = RANDOM.nextInt(SLOTS);
      String piece = word(5);
      switch (RANDOM.nextInt(12)) {
        case 0 -> {
          strings[to].set(Str.of(piece));
          models[to] = piece;
        }
        case 1 -> {
          strings[to].set(strings[from].text());
          models[to] = models[from];
        }
        case 2 -> {
          strings[to].set(strings[from].text().concat(Str.of(piece)));
          models[to] = models[from] + piece;
        }
        case 3 -> {
          strings[to].set(strings[from].text().slice(models[from].isEmpty() ? 0 : 1, 1000));
          int[] points = models[from].codePoints().limit(1000).skip(1).toArray();
          models[to] = new String(points, 0, points.length);
        }
        case 4 -> {
          piece.codePoints().forEach(strings[to]::append);
          models[to] += piece;
        }
        case 5 -> {
          long number = number();
          strings[to].appendNumeral(number);
          models[to] += number;
        }
        case 6 -> {
          long number = number();
          strings[to].set(strings[from].text().concatNumeral(number));
          models[to] = models[from] + number;
        }
        default -> {
          strings[to].append(Str.of(piece));
          models[to] += piece;
        }
      }
      assert strings[to].length() == models[to].codePoints().count() : "length, step " + step;
      if (step % 7 == 0) {
        Str text = strings[from].text();
        Str expected = Str.of(models[from]);
        assert text.toString().equals(models[from]) : "string, step " + step;
        assert text.equals(expected) && text.hashCode() == expected.hashCode() : step;
      }
    }
  }

  static void maps() {
    MochiMap<Str, Long> map = new MochiMap<>(Type.map(Type.STRING, Type.INT));
    TreeMap<String, Long> model = new TreeMap<>(BY_CODE_POINT);
    for (long step = 0; step < STEPS; step++) {
      String key = word(14);
      assert map.getLong(Str.of(key), -1) == model.getOrDefault(key, -1L) : "map, step " + step;
      map.addLong(Str.of(key), step);
      model.merge(key, step, Long::sum);
      if (step % 1999 == 50) {
        RefList<Str> keys = map.keys();
        assert items(map.values()).equals(List.copyOf(model.values())) : "order, step " + step;
        assert keys.reversed().sort().equals(keys) : "sort, step " + step;
      }
    }
  }
}
