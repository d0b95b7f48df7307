package org.sepia.results.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.sepia.daemon.internal.store.Database;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultFiles;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;

/**
 * Takes a key out of an input peer's results and all that was made of them. Each change is short
 * and stands by itself, so a daemon may run meanwhile, and after a crash it can simply be done
 * again.
 */
public record ResultErasure(Database database, KeyMatcher key) {
  /** Returns how many entries went, by the place. */
  public Map<String, Integer> run(Path resultFiles) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    ResultStore store = new ResultStore(database);
    int stored = 0;
    int written = 0;
    for (String job : new HistoryStore(database).jobs()) {
      if (!new Eras(database)
          .of(job).stream().allMatch(era -> era.terms().shape().kind() == ResultType.Kind.VECTOR)) {
        written += new ResultFiles(resultFiles).rewrite(job, this::without);
        for (ResultStore.Entry entry : store.list(job, Span.ALWAYS, Integer.MAX_VALUE)) {
          stored += store.rewrite(entry, this::without) ? 1 : 0;
        }
      }
    }
    counts.put("results", stored);
    counts.put("result_files", written);
    counts.put("sightings", sightings());
    counts.put("report", rewrite("snapshots", WindowValues.StoredSnapshot.class, this::without));
    counts.put("open_windows", rewrite("locals", LocalValue.class, this::without));
    return counts;
  }

  /** A result's document that says how many rows it has lost, if it had the key. */
  private Optional<JsonNode> without(String json) {
    JsonNode document = Json.parseExactly(json);
    int removed =
        Math.max(key.removeFrom(document.path("result")), key.removeFrom(document.path("keys")));
    return removed == 0
        ? Optional.empty()
        : Optional.of(
            ((ObjectNode) document).put("erased", document.path("erased").asInt() + removed));
  }

  private WindowValues.StoredSnapshot without(WindowValues.StoredSnapshot snapshot) {
    return new WindowValues.StoredSnapshot(
        snapshot.bins(),
        snapshot.events().stream().filter(event -> !key.matches(event.key())).toList());
  }

  private LocalValue without(LocalValue own) {
    return new LocalValue(
        own.statistic(),
        own.vector(),
        ImmutableMap.copyOf(Maps.filterKeys(own.weights(), each -> !key.matches(each))));
  }

  private int sightings() {
    List<String> keys =
        database.query("SELECT DISTINCT key FROM sightings", row -> row.getString(1)).stream()
            .filter(key::matches)
            .toList();
    keys.forEach(new SightingStore(database)::erase);
    return keys.size();
  }

  /**
   * Changes a table's column {@code json}, one row at a time, unless the daemon replaces that row
   * first.
   */
  private <T> int rewrite(String table, Class<T> type, UnaryOperator<T> change) {
    int changed = 0;
    for (long id : database.query("SELECT rowid FROM " + table, row -> row.getLong(1))) {
      for (String json :
          database.query(
              "SELECT json FROM " + table + " WHERE rowid = ?", row -> row.getString(1), id)) {
        T before = Json.parse(json, type);
        T after = change.apply(before);
        if (!after.equals(before)) {
          changed +=
              database.update(
                  "UPDATE " + table + " SET json = ? WHERE rowid = ? AND json = ?",
                  Json.line(after),
                  id,
                  json);
        }
      }
    }
    return changed;
  }
}
