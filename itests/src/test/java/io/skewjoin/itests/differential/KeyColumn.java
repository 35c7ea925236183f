package io.skewjoin.itests.differential;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.List;

/** The columns that generated joins use as keys: every type, with its awkward values. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are never changed.
enum KeyColumn {
  TI("tinyint", "number", "1", "0", "7", "-1"),
  SI("smallint", "number", "7", "0", "1", "300"),
  I("int", "number", "1", "0", "7", "-1", "2", "300"),
  BI("bigint", "number", "7", "1", "0", "9007199254740992", "9007199254740993"),
  F("float", "number", "1", "0.0", "-0.0", "NaN", "1.5", "0.1"),
  D("double", "number", "0.0", "-0.0", "1", "NaN", "1.5", "7", "0.1"),
  DC("decimal(10,2)", "number", "1.00", "0", "7", "1.5", "-1", "0.1"),
  DW("decimal(25,4)", "number", "1.5", "1", "0", "7", "1.5001"),
  N("string", "number", "1", "01", "1.0", "7", "x", "", "9007199254740992", "-0.0"),
  S("string", "text", "x", "x ", "", "X", "é'", "abcdef"),
  VC("varchar(6)", "text", "x", "x ", "", "abcdef", "abcd"),
  C("char(4)", "text", "x", "", "X", "abcd"),
  DT("date", "time", "2020-01-01", "1969-12-31", "2020-01-02"),
  TS(
      "timestamp",
      "time",
      "2020-01-01 00:00:00",
      "1969-12-31 23:59:59.5",
      "2020-01-01 00:00:00.001"),
  B("boolean", "boolean", "true", "false"),
  BIN("binary", "binary", "x", "x ", "y");

  final String type;
  final List<String> values;
  private final String family;

  KeyColumn(String type, String family, String... values) {
    this.type = type;
    this.family = family;
    this.values = Arrays.asList(values);
  }

  static List<KeyColumn> ofFamily(String family) {
    return Arrays.stream(values()).filter(key -> key.family.equals(family)).collect(toList());
  }

  /** The columns that Hive can compare with this one. */
  List<KeyColumn> comparable() {
    return ofFamily(family);
  }

  /** A SQL literal. The first value is hot in every table. */
  String randomValue(RandomSource random, int hotPercent) {
    if (random.percent(12)) {
      return "NULL";
    }
    String value = random.percent(hotPercent) ? values.get(0) : random.among(values);
    return "'" + value.replace("'", "\\'") + "'";
  }
}
