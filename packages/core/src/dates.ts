export const DAY_MS = 86_400_000;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:$|[T\s])/i;
const COMPACT = /^(\d{4})(\d{2})(\d{2})(?:$|T)/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?:$|[,\s])/;
const MONTH_FIRST = /^(?:[a-z]+,\s+)?([a-z]{3})[a-z]*\.?\s+(\d{1,2})(?:st|nd|rd|th)?,?\s+(\d{4})(?:$|[,\s])/i;
const DAY_FIRST = /^(?:[a-z]+,\s+)?(\d{1,2})(?:st|nd|rd|th)?[-\s]([a-z]{3})[a-z]*\.?,?[-\s](\d{4})(?:$|[,\s])/i;
const ISO_MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/;
const CLOCK =
  /[T\s](\d{1,2}):(\d\d)(:\d\d(?:[.,]\d{1,9})?)?\s?(?:([ap])\.?m\.?)?\s?(Z|UTC|GMT)?(?:([+-])(\d{1,2}):?(\d\d)?)?(?:$|\s?[(,;—]|\s[-–]\s|\.$)/i;

/** The UTC day, as `YYYY-MM-DD`. */
export function formatDay(date: Date): string {
  return date.toISOString().slice(0, 10);
}

/** The day in any common spelling, as `YYYY-MM-DD`; `undefined` for a non-date or an ambiguous one such as 01/02/2026. */
export function parseDay(spelling: string): string | undefined {
  const text = spelling.trim();
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst) return realDay(yearFirst[1], yearFirst[2], yearFirst[3]);
  const monthFirst = MONTH_FIRST.exec(text);
  if (monthFirst) return realDay(monthFirst[3], monthNumber(monthFirst[1]), monthFirst[2]);
  const dayFirst = DAY_FIRST.exec(text);
  if (dayFirst) return realDay(dayFirst[3], monthNumber(dayFirst[2]), dayFirst[1]);
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  const readings = new Set([realDay(year, first, second), realDay(year, second, first)].filter(Boolean));
  return readings.size === 1 ? [...readings][0] : undefined;
}

/**
 * A day and a time of day in any common spelling, as ISO 8601 with the zone only if one was given. A day alone starts
 * at midnight. `undefined` for a time that cannot be placed, such as one in `CST`, which names several zones.
 */
export function parseTimestamp(spelling: string): string | undefined {
  // A fast path for the ISO form, which a log can hold a hundred thousand times.
  if (ISO_MOMENT.test(spelling))
    return Number.isNaN(Date.parse(spelling)) ? undefined : spelling.replace("Z", "+00:00");
  const day = parseDay(spelling);
  if (day === undefined) return undefined;
  const text = spelling.trim().replace(/(?<=^\d{8}T)(\d\d)(\d\d)(\d\d)/, "$1:$2:$3");
  if (!text.includes(":")) return `${day}T00:00:00`;
  const [, hour, minute, second = ":00", half, named, sign, zoneHour = "", zoneMinute = "00"] = CLOCK.exec(text) ?? [];
  if (hour === undefined) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = sign ? `${sign}${zoneHour.padStart(2, "0")}:${zoneMinute}` : named ? "+00:00" : "";
  const moment = `${day}T${String(hours).padStart(2, "0")}:${minute}${second.replace(",", ".")}${zone}`;
  return Number.isNaN(Date.parse(moment)) ? undefined : moment;
}

/** `parseTimestamp` for files in which a time without a zone is UTC, so that every machine reads it alike. */
export function parseUtcTimestamp(spelling: string): string | undefined {
  const moment = parseTimestamp(spelling);
  return moment === undefined || /[+-]\d\d:\d\d$/.test(moment) ? moment : `${moment}+00:00`;
}

function monthNumber(name = ""): string {
  return String(MONTHS.indexOf(name.toLowerCase()) + 1);
}

function realDay(year = "", month = "", day = ""): string | undefined {
  const spelled = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const date = new Date(spelled);
  return !Number.isNaN(date.getTime()) && formatDay(date) === spelled ? spelled : undefined;
}
