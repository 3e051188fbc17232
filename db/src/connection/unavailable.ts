import pg from 'pg';

/** Connection loss, shutdown, lack of resources, a timeout, a lost race for a lock, or a read-only standby. */
const PASSING_STATE = /^(08|53|57|40|55P03|25P03|25006)/;

const NO_SESSION = /due to connection timeout|no answer to a new session/;

/** A cause that its owner must mend. It names no host, role or path, so any caller may be told. */
export interface Diagnosis {
  cause: string;
  remedy: string;
}

export const DISK_FULL: Diagnosis = {
  cause: "Postgres's disk is full.",
  remedy: 'Free some space on it, and Muster goes on by itself.',
};

export const READ_ONLY: Diagnosis = {
  cause: 'Postgres is read-only: it is a standby, or its provider has locked it, as some do when the disk is full.',
  remedy: 'Point DATABASE_URL at a primary that takes writes.',
};

/** By SQL state or Node's error code, followed by the message. */
const DIAGNOSES: [sign: RegExp, diagnosis: Diagnosis][] = [
  [/^53100 /, DISK_FULL],
  [/^25006 /, READ_ONLY],
  [
    /^(\w*SELF_SIGNED\w*|UNABLE_TO_(VERIFY|GET_ISSUER)\w*|CERT_SIGNATURE_FAILURE) /,
    {
      cause: "Postgres's TLS certificate is not from an authority that this machine trusts.",
      remedy: "Put sslrootcert=FILE in DATABASE_URL, or check that it names that authority's certificate.",
    },
  ],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID /,
    {
      cause: "Postgres's TLS certificate is for another host name.",
      remedy: 'Use that name in DATABASE_URL, or sslmode=verify-ca.',
    },
  ],
  [
    /^ENOENT .*, open /,
    {
      cause: 'A certificate or key for Postgres is missing.',
      remedy: 'Check the files that sslrootcert, sslcert and sslkey name in DATABASE_URL.',
    },
  ],
  [
    /^ SASL: .*client password must be/,
    { cause: 'Postgres asks for a password, and none was given.', remedy: 'Put it in DATABASE_URL or PGPASSWORD.' },
  ],
  [
    /^08P01 (SASL|password) authentication failed/,
    { cause: 'The pooler refused the role or its password.', remedy: 'Check both in DATABASE_URL.' },
  ],
  [
    /^42501 permission denied for table migrations/,
    { cause: "The role may not read Muster's tables.", remedy: 'Connect as the role that ran `muster migrate`.' },
  ],
  [
    /^\w* The server does not support SSL/,
    { cause: 'Postgres offers no TLS.', remedy: 'Turn ssl on in Postgres, or put sslmode=disable in DATABASE_URL.' },
  ],
  [
    /^(28000 .*no encryption|08P01 SSL required)/,
    {
      cause: 'Postgres does not admit this connection without TLS.',
      remedy: 'Add sslmode=require to DATABASE_URL, or allow the connection in pg_hba.conf.',
    },
  ],
];

/** Postgres could not serve the request now; the same request may succeed later. */
export class DatabaseUnavailable extends Error {
  constructor(
    reason: string | Diagnosis,
    options?: ErrorOptions,
    readonly diagnosis = typeof reason === 'string' ? undefined : reason,
  ) {
    super(typeof reason === 'string' ? reason : `${reason.cause} ${reason.remedy}`, options);
  }
}

/** The driver's errors that carry no SQL state are all about the connection. */
export function classifyError(error: unknown): unknown {
  if (error instanceof DatabaseUnavailable) return error;
  const { message, code = '' } = error as NodeJS.ErrnoException;
  const diagnosis = DIAGNOSES.find(([sign]) => sign.test(`${code} ${message}`))?.[1];
  if (!diagnosis && error instanceof pg.DatabaseError && !PASSING_STATE.test(code)) return error;
  const hint = NO_SESSION.test(message) ? '. Behind a pooler, its pool may be full.' : '';
  return new DatabaseUnavailable(diagnosis ?? `Postgres is unavailable: ${message || code}${hint}`, { cause: error });
}
