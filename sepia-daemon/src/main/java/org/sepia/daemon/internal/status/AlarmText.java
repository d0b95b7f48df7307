package org.sepia.daemon.internal.status;

/** What both kinds of peer say of failed checks. */
public final class AlarmText {
  private AlarmText() {}

  public static String problem(int inLastDay, String latest) {
    return "ALARM: a check between the privacy peers failed in %s of the last day's windows, last in the %s. One of them cheats or is faulty; see 'A compromised privacy peer' in the manual."
        .formatted(inLastDay, latest);
  }
}
