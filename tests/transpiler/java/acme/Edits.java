package com.acme;

import java.util.List;
import java.util.Map;
import java.util.Set;

public class Edits {
  public static void prune(Map<String, List<Long>> table) {
    table.values().forEach(row -> row.removeIf(n -> n < 0));
    table.values().removeIf(List::isEmpty);
    table.put("new", List.of(9L));
  }

  public static void renew(Set<String> members, String member) {
    members.remove(member);
    members.add(member);
    members.remove("gone");
  }

  public static void clearInside(Object value) {
    ((List<?>) ((Map<?, ?>) value).get("items")).clear();
  }

  public static void growFirst(List<List<Long>> rows) {
    rows.get(0).add(5L);
  }

  public static void addAndFail(List<String> items) {
    items.add("kept");
    throw new IllegalStateException();
  }
}
