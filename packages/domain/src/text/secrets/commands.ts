import { endOf, type Finder, hidesNothing, matchAt, scan, valueAt } from './values.ts';

/** Programs, each with what comes just before a secret on its command line. Elsewhere `-p` is a port or a parent. */
const OPTIONS: [program: string, before: RegExp][] = [
  ['mysql(?:dump|admin|import|sh|check)?|mariadb(?:-dump|-admin)?|7z|unrar', /\s-p(?=\S)/g],
  [
    '(?:docker|podman|buildah|skopeo|oras|registry|az|acr|oc|cf) login|mongo(?:sh|dump|restore|export|import)?',
    /\s-p[ =]?/g,
  ],
  ['twine upload', /\s-p ?/g],
  ['ssh-keygen', /\s-[NP] ?/g],
  ['smbclient', /\s-U [^\s%]{1,256}%/g],
  ['https?|xh', /\s(?:-a|--auth) [^\s:]{1,256}:/g],
  ['sshpass', /^ +-p ?/g],
  ['redis-cli|valkey-cli', /\s(?:-a|AUTH) +/g],
  ['sqlcmd|bcp|ipmitool|unzip|zip|mosquitto_[ps]ub', /\s-P ?/g],
  ['ldap(?:search|add|modify|delete)|add-generic-password', /\s-w ?/g],
  [
    'curl',
    /\s(?:-[sSLkfiv]{0,4}[uU]|--(?:proxy-)?user)[ =]?["']?[^\s:"']{0,256}:|\s(?:-b|--cookie) (?=["']?[\w.-]{1,64}=)/g,
  ],
  ['openssl', /\s(?:-pass(?:in|out|word)? ["']?pass:|-k )/g],
  ['htpasswd', /^ +-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,256} ){1,2}(?=\S{1,256}\s{0,4}$)/g],
  ['gh secret set', /\s(?:-b|--body)[ =]/g],
  ['vault login', /^ +(?![-\w]{1,20}=|-)(?=\S{0,64}\d)/g],
];

const PROGRAM = new RegExp(`\\b(?:${OPTIONS.map(([program]) => `(${program})`).join('|')})(?= )`, 'g');
const ARGUMENTS = /(?:\\\r?\n|"[^"\n]{0,512}"|'[^'\n]{0,512}'|[^\n;|&`]){0,2048}/y;

export const COMMAND_CUE =
  / -(?:[pPNSawkbuU]|[a-zA-Z]{1,4}[buU]|-(?:user|auth|proxy|cookie|pass|with-token))|vault login|chpasswd|AUTH |secret (?:set|put)/;

const LONGEST_PASSWORD = 4096;

const findOptions: Finder = (text, found) => {
  const readTo: number[] = [];
  scan(PROGRAM, text, ([program, ...groups], from) => {
    const row = groups.indexOf(program);
    const before = OPTIONS[row]?.[1];
    if (!before || from < (readTo[row] ?? 0)) return;
    const line = matchAt(ARGUMENTS, text, from)?.[0] ?? '';
    readTo[row] = from + line.length;
    scan(before, line, (_option, at) => {
      const value = valueAt(text, from + at, LONGEST_PASSWORD);
      if (hidesNothing(value.text) || /^-|^\d+:\d+$/.test(value.text)) return value.end - from;
      found.push(value);
      return value.end - from;
    });
  });
};

const READS_SECRET = String.raw`["']? {0,4}\| {0,4}(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,120}(?:--password-stdin|--with-token|secret (?:set|put)\b))`;
const findPiped = endOf(
  new RegExp(String.raw`\b(?:echo|printf) (?:-n )?["']?([^\s"'|]{1,512})(?=${READS_SECRET})`, 'g'),
);

export const findInCommands: Finder = (text, found) => {
  findOptions(text, found);
  if (text.includes('|')) findPiped(text, found);
};

export const findInSql = endOf(
  /(?:identified (?:with \w{1,40} )?by|(?:with|login|encrypted) password) \\?["']([^\n"'\\]{1,256})/gi,
);
