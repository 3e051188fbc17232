/** Model-labelled. Keys are put together here, so that no scanner finds one in the repository. */

function madeOf(alphabet: string) {
  let state = 7;
  return (length: number) =>
    Array.from({ length }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return alphabet[state % alphabet.length];
    }).join('');
}

const mixed = madeOf('abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ01234567890123456789');
const upper = madeOf('ABCDEFGHJKLMNPQRSTUVWXYZ234567');
const hex = madeOf('0123456789abcdef');
const digits = madeOf('123456789');

const edge = (word: string, kind: string) => `-----${word} ${kind}${'PRIVATE'} KEY-----`;
const keyLines = [`MIIE${mixed(60)}`, mixed(64), `${mixed(30)}+/${mixed(32)}`, `${mixed(10)}==`];
const pem = (joint: string, kind = 'RSA ') => [edge('BEGIN', kind), ...keyLines, edge('END', kind)].join(joint);

const prefixed = (joint: string, length: number, prefixes: string) =>
  prefixes.split(' ').map((prefix) => prefix + joint + mixed(length));

/** Known by their shape, wherever they stand. */
export const KEYS = [
  ...prefixed('_', 36, 'ghp gho ghs ghu npm hf gsk r8 mst_runner whsec sk_live rk_live sk_test dckr_pat sb_secret'),
  ...prefixed('_', 40, 'lin_api ntn sntryu glsa figd pcsk lsv2_pt pscale_tkn nfp rnd phx bkua'),
  ...prefixed(
    '-',
    48,
    'sk sk-proj sk-ant-api03 sk-or-v1 xai pplx nvapi tvly glpat glrt GOCSPX tskey-auth sq0atp CFPAT',
  ),
  ...prefixed('.', 48, 'ya29 hvs dp.st.prod'),
  ...['shpat', 'shpss', 'sbp', 'rubygems', 'dop_v1'].map((prefix) => `${prefix}_${hex(32)}`),
  ...['xoxb', 'xoxp', 'xapp'].map((prefix) => [prefix, digits(12), digits(12), mixed(24)].join('-')),
  ['github', 'pat', mixed(22), mixed(59)].join('_'),
  ['SG', mixed(22), mixed(43)].join('.'),
  [`eyJ${mixed(30)}`, `eyJ${mixed(90)}`, mixed(43)].join('.'),
  [`M${mixed(23)}`, mixed(6), mixed(38)].join('.'),
  `AKIA${upper(16)}`,
  `AIza${mixed(35)}`,
  `ATATT${mixed(180)}`,
  `dapi${hex(32)}`,
  `pypi-Ag${mixed(80)}`,
  `${digits(10)}:AA${mixed(33)}`,
  `AGE-SECRET-KEY-1${upper(58)}`,
  pem('\n'),
  pem('\r\n', 'OPENSSH '),
  pem('\\n', ''),
  pem(' ', 'EC '),
  pem('\n+'),
  pem('\n    12→'),
  pem('\nweb-1  | '),
  pem('\\n" +\n  "'),
  pem('\nProc-Type: 4,ENCRYPTED\n'),
];

const lines = (text: TemplateStringsArray) =>
  String.raw(text)
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('＄', '$'));

const FILLINGS: Record<string, string> = { P: 'Plum7Orchard', T: mixed(32), H: hex(40) };

/** What stands between « and » must go, and all else must stay. P is a password, and T and H are tokens. */
export const SECRETS = [
  ...lines`
DB_PASSWORD_PROD=«P» make deploy
SECRET_KEY_BASE=«H» rails s
DB_PASS=«P» npm start
DB_PASS=«swordfish» npm start
STRIPE_KEY=«T» node pay.js
STRIPE_KEY=«P»
export OPENAI_KEY=«"T"»
export GITHUB_TOKEN_CI=«T»
PGPASSWORD=«postgres» psql -h db
MYSQL_PWD=«P» mysql shop
SSHPASS=«P» sshpass -e ssh host
PASS=«P» ./login.sh
ADMIN_PW=«P»
JWT_SECRET=«'two words'» npm test
SMTP_PASSWORD2=«P»
S3_SECRET=«P» S3_KEY=«T» CACHE_PASSWORD=«P» RENDER_TOKEN=«T»
GITHUB_PAT=«T» SESSION_COOKIE=«T»
DB_PASSWORD=«(Plum7» OLD_PASSWORD=«Plum[7]x» NEW_PASSWORD=«user.Plum7»
twine upload -u ana -p «P» dist/*
ssh-keygen -t ed25519 -N «P»
smbclient -U ana%«P» //files/share
http -a ana:«P» api.invalid
app:«P»@tcp(db:3306)/shop
RAILS_MASTER_KEY=«H»
APP_KEY=«base64:Zm9vYmFy1234Zm9vYmFy=»
HASH_SALT=«T»
REDIS_AUTH=«P»
DB_PASSWORD=«p&ss#w0rd!» ./run
DB_PASSWORD=«$2b$10$abcdefghij» ./run
DB_PASSWORD=«Tr0ub(4dor)x» ./run
DB_PASSWORD=«123456» && make
DB_PASSWORD = «P»
DB_PASSWORD ?= «P»
A=1⏎DB_PASS=«P»⏎B=2
A=1\nDB_PASS=«P»\nB=2
docker run -e POSTGRES_PASSWORD=«P» -p 5432:5432 postgres
docker run -e "DB_PASSWORD=«P»" shop
ENV DB_PASSWORD «P»
$env:API_TOKEN = "«T»"
setx API_KEY "«T»"
heroku config:set SESSION_SECRET=«H» -a shop
kubectl create secret generic db --from-literal=password=«P»
helm install db --set auth.rootPassword=«P» bitnami/mysql
mvn -Dspring.datasource.password=«P» verify
terraform apply -var db_password=«P»
login --client-secret «P»
login --client-secret=«P» --tenant acme
deploy --api-key «T» --prod
deploy --auth-token «"T"»
deploy --password «swordfish»
deploy --db-pass «P»
gpg --batch --passphrase «'correct horse battery'» -d x.gpg
keytool -list -storepass «P»
mysql -u app -p«P» shop
mysql -uroot -p'«p4ss w0rd»' shop
mysqldump -h db -P 3306 -u app -p«P» shop > shop.sql
docker exec db mariadb -uroot -p«swordfish» -e 'select 1'
mysql -u app \⏎  -p«P» shop
docker login -u app -p «P» registry.invalid
podman login -p "«P»" quay.invalid
az login --service-principal -u app -p «P» --tenant acme
mongosh -u app -p «P» shop
sshpass -p «P» ssh -p 2222 host
redis-cli -h cache -a «P» ping
sqlcmd -S db -U sa -P «P»
ldapsearch -D cn=admin -w «P»
unzip -P «P» backup.zip
7z x -p«P» backup.7z
openssl pkcs12 -in a.p12 -passin pass:«P»
htpasswd -bc .htpasswd ana «P»
gh secret set DEPLOY --body "«T»"
vault login «T»
echo «P» | docker login -u app --password-stdin
echo '«P»' | sudo -S apt update
aws configure set aws_secret_access_key «T»
npm config set //registry.invalid/:_authToken «T»
//registry.invalid/:_authToken=«T»
curl -u ana:«P» https://api.invalid
curl -su "ana:«P»" https://api.invalid
curl 'https://api.invalid/?a=1&b=2' --user ana:«P»
curl -b '«sid=abc123»' https://api.invalid
curl -H 'Cookie: «sid=abc123; theme=dark»' https://api.invalid
curl -H "X-Api-Key: «T»" https://api.invalid
curl -H "PRIVATE-TOKEN: «T»" https://api.invalid
curl -H 'Authorization: «T»' https://api.invalid
curl -H 'Authorization: Basic «YW5hOnBsdW0=»' https://api.invalid
curl -d 'user=ana&password=«P»&next=/' https://api.invalid
curl -d "{\"user\":\"ana\",\"password\":\"«P»\"}" https://api.invalid
{\\\"client_secret\\\": \\\"«T»\\\"}
{\"Authorization\": \"Bearer «abcdefgh»\"}
Cookie: «_session=abc123def; csrftoken=xyz»⏎Accept: */*
Set-Cookie: «sid=abc123def»; Path=/; HttpOnly
{"cookie": "«sid=abc123def»"}
send Bearer «T» with it
postgres://app:«pa/ss+w0rd»@db.invalid:5432/shop
postgres://app:«p@ss/w0rd»@db.invalid/shop
postgres://app:«pa/ss»@db/shop
mongodb+srv://app:«P»@cluster.invalid/shop?retryWrites=true
amqp://guest:«gu#e?st»@localhost:5672
smtp://ana@shop.invalid:«P»@mail.invalid:587
https://ana:«P»@registry.invalid/@acme/ui@1.2.0
https://«H»@git.invalid/acme/shop.git
https://api.invalid/v1?api_key=«T»&page=2
https://api.invalid/cb?access_token=«T»&state=1
https://files.invalid/a.zip?sv=2024&sig=«T»
https://discord.com/api/webhooks/«123456789/abcdefghijklmnop»
Server=db;User Id=sa;Password=«P»;Encrypt=true
Driver=x;Uid=sa;Pwd=«P»;
AccountName=shop;AccountKey=«T»;EndpointSuffix=x
{"password": "«hunter2»"}
{"db": {"pass": "«Plum7Orchard22»"}}
{"secretAccessKey": "«T»", "region": "eu-west-1"}
{"auths": {"registry.invalid": {"auth": "«T»"}}}
{'refresh_token': '«T»'}
{"password": "«a\"b1234»"}
{"name": "DB_PASSWORD", "value": "«P»"}
- name: DB_PASSWORD⏎  value: «P»
db:⏎  password: «swordfish»⏎  port: 5432
POSTGRES_PASSWORD: «postgres»
client_secret: «T»
passphrase: "«correct horse battery staple»"
aws_secret_access_key = «T»
const apiKey = '«T»';
const stripeKey = "«T»";
password := "«P»"
API_KEY: str = "«T»"
config['password'] = '«P»'
'password' => '«P»',
connect(user="app", password=«"P"»)
<password>«P»</password>
machine git.invalid login ana password «P»
CREATE USER app WITH PASSWORD '«swordfish»';
ALTER USER app IDENTIFIED BY '«swordfish»';
The password is «P», please log in.
my api key is «T»
Log in as ana, password: «P».
**Password:** ´«P»´
password: “«P»”
`.map((line) => line.replace(/«("?)([PTH])\1»/g, (_, quote, name) => `«${quote}${FILLINGS[name]}${quote}»`)),
  `https://hooks.slack.com/services/«${['T', 'B'].map((start) => start + upper(10)).join('/')}/${mixed(24)}»`,
  `«${edge('BEGIN', 'RSA ')}\n${keyLines[0]}\n${mixed(9)}»`,
  `«${edge('BEGIN', 'RSA ')}\n${keyLines[0]}»\n\nThat is all that head printed.`,
  `https://api.telegram.org/bot«${digits(10)}:AA${mixed(33)}»/getMe`,
  `\u001b[32m«ghp_${mixed(36)}»\u001b[0m`,
];

export const ORDINARY = [
  `It began with "${edge('BEGIN', 'OPENSSH ')}" so I removed it.`,
  `The first line is\n\n${edge('BEGIN', 'RSA ')}\n\nand the file is not tracked.`,
  `Keys run from ${edge('BEGIN', '')} to ${edge('END', '')}, as usual.`,
  `grep -rl -e '${edge('BEGIN', 'EC ')}' . | wc -l`,
  `-----BEGIN PUBLIC KEY-----\n${keyLines[0]}\n-----END PUBLIC KEY-----`,
  `"integrity": "sha512-${mixed(86)}=="`,
  `commit ${hex(40)}`,
  `docker://node:20@sha256:${hex(64)}`,
  `sourceMappingURL=data:application/json;base64,eyJ${mixed(80)}`,
  ...lines`
the bearer of bad news
fix the token refresh: it expires early
The password is wrong, and the token is expired.
The password is stored in 1Password.
Reset the password for user42 and rotate the key.
Hash the password with argon2id, not sha256.
Use --token to pass it, or the --password flag.
Send it as Authorization: Bearer token in each request.
The cookie: it is set on login.
Secret: the tests never ran.
Invalid token: expired
Unexpected token: '}' at line 12
Password: required
Enter password:
keyboard: mechanical, author: ana42x
task-management-dashboard-redesign-phase-two
risk-assessment-for-the-quarterly-planning
mkdir -p build && cp -p a b
docker run -p 8080:80 shop
docker run --name mysql -p3306:3306 mysql
docker login -u app --password-stdin < pass.txt
docker build --secret id=npmrc,src=.npmrc .
mysql -u root -p shop
mysql -h db -P3306 shop; mkdir -pv out
ssh -p 2222 -i ~/.ssh/id_ed25519 host
psql -p 5432 -U app shop
git log -p -3 && git add -p
redis-cli -p 6380 keys 'session:*'
curl -u "$USER:$PASS" https://api.invalid
curl -b cookies.txt https://api.invalid
curl -H "Authorization: Bearer $TOKEN" https://api.invalid
curl -H "Cookie: sid=$SID" https://api.invalid
echo $TOKEN | docker login --password-stdin
sort --key 2 list.txt
tool --token-file ./token.txt --password-stdin
tool --key server.key --cert server.crt
usage: tool --token TOKEN [--password PASSWORD]
tool --max-tokens 4096 --no-password shop
TOKEN=$GITHUB_TOKEN gh pr list
TOKEN=$(gh auth token) make
DB_PASSWORD="＄{DB_PASSWORD}" make
DB_PASSWORD=<your password>
API_KEY=your-api-key-here
API_KEY=xxxxxxxx
DB_PASSWORD=⏎DB_HOST=localhost
DB_PASSWORD_FILE=/run/secrets/db
PASSWORD_MIN_LENGTH=12
TOKEN_URL=https://login.invalid/oauth2/token
TOKEN_TTL=3600 MAX_TOKENS=4096
SECRET_NAME=prod/db2
SORT_KEY=created_at CACHE_KEY=deps-a1b2c3d4e5f6
ISSUE_KEY=ENG-123
SSH_KEY=~/.ssh/id_ed25519
KEY_PREFIX=shop:v2
PWD=/home/ana/shop OLDPWD=/tmp
BYPASS_CACHE=1 COMPASS_URL=x
AUTH_PROVIDER=auth0 USE_TOKEN=1
GIT_AUTHOR_NAME=ana42x
GOOGLE_APPLICATION_CREDENTIALS=./service-account.json
PASS src/cart.test.ts (1.2 s)
--- PASS: TestLogin2FA (0.01s)
pass=12 fail=0 passed=12
tokens=1200 input_tokens: 15000
token: ＄{{ secrets.GITHUB_TOKEN }}
id-token: write
password: "{{ vault_db_password }}"
secretName: shop-tls-2024
key: app.kubernetes.io/name
password: string;
password: z.string().min(8),
privateKey: Uint8Array;
token: Option<String>,
token: OAuth2Token
const token = await getToken();
const password = req.body.password;
const secret = process.env.JWT_SECRET;
const token = tokens[0];
const key = sha256(input);
token = base64.b64encode(raw)
self.password = password
secret: this.#secret
progressToken: TokenSchema$1.optional(),
if (token === 'undefined') return;
if password == confirm2:
connect(user=user, password=password)
connect(password=db_password, port=5432)
Client(api_key=os.environ["API_KEY"])
Client(token=settings.token)
def login(user, password=None):
sorted(rows, key=lambda row: row[1])
<li key={item.id}>
<input type="password" name="password" />
<Login token={token} />
tokens.map(token => token.value2)
{ key: 'ArrowDown2', code: 40 }
{"key": "#218", "token_type": "bearer"}
{"password": "Enter your password"}
{"password": "Password"}
{"jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0"}
credentials: 'same-origin'
Token::Identifier2(name)
src/auth/token.ts:42:13
src/password-reset/token2.test.ts
at parseToken (lexer.js:120:15)
http://localhost:3000/users/@me and git@example.com:acme/shop.git
http://localhost:5173/node_modules/.pnpm/react@18.2.0/index.js
https://shop.invalid:8443/?email=ana@shop.invalid
postgres://app:＄{DB_PASSWORD}@db/shop
ssh://git@git.invalid:2222/acme/shop.git
file:///C:/Users/ana/node_modules/@types
npm_config_registry and hf_hub_download_with_retries_enabled
`,
];
