/**
 * Model-labelled prompts, typed in acme/shop with another item in hand. Before the arrow stand the items that the prompt
 * asks for work on, and ⏎ is a line break.
 */

const table = (text: TemplateStringsArray) =>
  String.raw(text)
    .trim()
    .split('\n')
    .map((line) => {
      const [keys = '', prompt = ''] = line.split('←');
      return { asked: keys.match(/\S+/g) ?? [], prompt: prompt.trim().replaceAll('⏎', '\n').replaceAll('´', '`') };
    });

const REQUESTS = table`
#43 ← Now fix #43
#42 ← Fix issue #42
#71 ← Look into #71
#218 ← #218
#218 ← #218 please
#19 ← ok now #19
#77 ← next: #77
#77 ← Next up is #77.
#301 ← can you take a look at #301?
#301 ← Could you please fix #301 and add a test
#88 ← pls implement #88
#88 ← lets do #88
#88 ← Let's work on #88 now
#140 ← I'd like you to tackle #140 today.
#140 ← I need you to resolve issue #140 before the release
#56 ← pick up #56
#56 ← Start on #56, it's the checkout crash
#56 ← continue with #56
#56 ← go back to #56 and finish it
#93 ← Switch to #93
#93 ← Great, thanks. Moving on to #93.
#12 ← fix issue 12
#12 ← Work on GitHub issue 12
#12 ← fix gh issue #12
#512 ← investigate why #512 still happens on Safari
#512 ← debug #512
#512 ← Reproduce #512 and write a failing test
#64 ← Fix the login bug (#64)
#64 ← Fix the crash described in #64
#64 ← Implement the feature requested in issue #64
#64 ← write a fix for #64
#64 ← Open a PR that fixes #64
#64 ← #64 needs fixing
#64 ← #64: the cart total ignores discounts
#64 ← Issue #64: the cart total ignores discounts⏎⏎Steps:⏎1. add a coupon⏎2. see the total
#64 ← The cart total ignores discounts, see #64. Please fix it.
#64 ← Read #64 and implement it
#64 ← Have a look at issue #64 and fix it
#64 ← Your task is #64.
#64 ← You are working on issue #64. Run the tests before you commit.
#64 ← /fix-issue #64
#64 ← FIX #64 ASAP
#64 ← fix **#64**
#64 ← fix ´#64´
#64 ← fix#64
#333 ← Fix #333
#1 ← Fix #1
#2 ← work on issue #2
#231 ← Address the review comments on PR #231
#231 ← Review PR #231
#64 ← We should fix #64 next
#64 ← handle #64, then run the linter
#64 ← Take care of #64
#43 ← https://github.com/acme/shop/issues/43
#43 ← Fix https://github.com/acme/shop/issues/43
#43 ← solve this: https://github.com/acme/shop/issues/43#issuecomment-99
#43 ← https://github.com/acme/shop/issues/43 can you fix this
#43 ← Please implement [this issue](https://github.com/acme/shop/issues/43)
#43 ← Fix this issue:⏎https://github.com/acme/shop/issues/43
acme/docs#5 ← fix acme/docs#5
acme/docs#5 ← Take https://gitlab.example.com/group/acme/docs/-/issues/5
ENG-7 ← Do ENG-7, please
ENG-123 ← ENG-123
ENG-123 ← implement ENG-123 using the existing modal
PAY-881 ← Pick up Jira ticket PAY-881
PAY-881 ← [PAY-881] Refunds are rounded twice
OPS2-118 ← work on https://acme.atlassian.net/browse/OPS2-118
ENG-55 ← https://linear.app/acme/issue/ENG-55/login-loops fix it
#43 ← Fix #43 the same way as #17
#43 ← Fix #43, which is a regression from #17
#43 ← #42 is done. Now do #43.
#43 ← Forget #42, work on #43 instead
#43 ← Don't touch #42. Fix #43.
#43 ← fix #43 but not #44
#43 ← Stop working on #42 and start #43
#43 ← Now that #42 is merged, implement #43
#43 ← [Image #1] fix #43, it looks like this
#43 ← Fix #43 with option #2
#43 ← Fix #43. The trace:⏎#0 0x4005d4 in total cart.c:12⏎#1 0x4005f0 in main main.c:3
#43 ← Fix #43⏎´´´⏎// TODO: fix #9⏎´´´
ENG-9 ← Work on ENG-9 (blocked by ENG-4 until yesterday)
#12 #15 #20 ← Fix #12, #15 and #20
#12 #15 ← do #12 then #15
#12 #15 ← Work through these:⏎- #12⏎- #15
#12 #15 ← 1. fix #12⏎2. fix #15⏎3. run the tests
#12 #15 ← Please fix issues #12 & #15
ENG-1 ENG-2 ← tackle ENG-1 and ENG-2 in that order
#42 ← Arregla el #42
#42 ← por favor corrige el issue #42
#42 ← Trabaja en la incidencia #42
#42 ← Corrige le bug #42 s'il te plaît
#42 ← Peux-tu t'occuper de #42 ?
#42 ← Bitte behebe #42
#42 ← Kannst du Issue #42 beheben?
#42 ← Kümmere dich um #42
#42 ← Resolva a issue #42
#42 ← Risolvi la issue #42
#42 ← Исправь #42
#42 ← возьми задачу #42
#42 ← Napraw #42
#42 ← Los #42 op
#42 ← #42を直して
#42 ← issue #42 に対応してください
#42 ← 修复 #42
#42 ← 请帮我处理一下#42
#42 ← #42 수정해줘
#42 ← #42 numaralı hatayı düzelt
#43 ← Arregla #43 igual que #17
`;

const OTHERS = table`
← [Image #1] still too thick
← [Image #1] [Image #2] fix the spacing between these
← fix [Image #3]
← [Pasted text #1 +42 lines]
← Fix this [Pasted text #2 +7 lines]
← see screenshot #2, the button is cut off
← Go with option #2
← do option #3
← implement approach #1
← let's go with #2
← #2
← #1 please
← yes do #1 and #3
← I prefer #2, but keep the old name
← #2 sounds good
← Apply suggestion #4
← fix finding #2 from your review
← Redo step #3
← Address comment #2
← test #14 is flaky, fix it
← fix test #14
← build #4512 failed
← Investigate CI run #8812
← Order #10023 shows the wrong total
← Look into why invoice #5531 was sent twice
← our #1 priority is speed
← fix the #1 complaint: slow search
← make the border #333
← Use #000 for the text and #999 for hints
← change the background to #222
← fix the colour, it should be #444
← color: #333;
← border: 1px solid #555
← Make it #333333 or #1a2b3c
← try #111 instead
← Fix the header: #666 on #111 is unreadable
← in the same style as we did for #17
← Add a test, in the same style as we did for #17
← do it like #17
← Fix it the way #17 was fixed
← This is similar to #17
← use the helper from #17
← this broke after #17 was merged
← Fix the regression introduced by #17
← I think #17 caused it
← see #17 for background
← For context, #17 added the cache.
← related: #17
← Mention #17 in the changelog
← add "Fixes #17" to the PR description
← commit with the message "fix #17: round once"
← Add a TODO pointing at #17
← link this to #17
← Close #17 as a duplicate
← comment on #17 that we are on it
← rebase onto main, #17 just landed
← Make sure this doesn't break #17
← What is #77 about?
← what's the status of #77
← Who is working on #77?
← Is #77 fixed?
← Did you fix #77?
← Does this also fix #77?
← would this resolve #77 too?
← Should we fix #77 first?
← How hard would it be to implement #77?
← why did we do #77
← has anyone started on ENG-12?
← Summarize #77
← explain #77 to me
← #77?
← Tell me whether the team managed to fix #77
← Ask Shop to fix #77
← Delegate #77 to a free agent
← Don't fix #50
← do not work on #50 yet
← no need to look into #50
← Leave #50 alone
← skip #50
← ignore #50 for now
← We'll fix #50 later
← I'll handle #50 myself
← Ana is working on #50
← Someone else will take #50
← I already fixed #50
← #50 is out of scope
← #50 can wait
← never mind #50
← stop working on #50
← finish this before you start #50
← If there is time tomorrow we could do #50
← it crashed:⏎#0 0x00007f in raise ()⏎#1 0x00007f in abort ()⏎#2 0x004005 in main ()
← #1 /var/www/app/Cart.php(52): total()⏎#2 {main}
← #12 [build 4/7] RUN npm ci⏎#12 ERROR: process did not complete⏎fix this
← #8 0.412 npm ERR! missing script
← Why?⏎´´´⏎#1 main at cart.c⏎fix #2⏎´´´
← here is the log⏎a1b2c3d Fix #31 rounding⏎d4e5f6a Merge pull request #30 from acme/x
← a1b2c3d Fix the footer (#31)⏎d4e5f6a Add search (#30)⏎which of these broke it?
← diff --git a/a.ts b/a.ts⏎@@ -1,2 +1,2 @@⏎-// fix #9 later⏎+// handle #10
← 2026-08-11T10:00:01Z WARN worker #3 restarted⏎2026-08-11T10:00:02Z ERROR handle #17 leaked
← > Fix #31 first⏎⏎that was Ana's note, ignore it
← remove the comment // TODO: fix #9
← Error: Minified React error #418; fix it
← fix React error #185
← #1 rename the file⏎#2 update the imports⏎#3 run the tests
← 1. yes⏎2. no⏎3. same as #1
← Use UTF-8, SHA-256 and ISO-8601
← switch to GPT-5
← implement AES-256
← fix CVE-2024-1234
← Implement RFC-7231 caching
← handle ERR-404 gracefully
← the product SKU-1234 has no image
← read https://example.com/page#12
← the workaround is in https://github.com/vitejs/vite/issues/1234
← Fix our build, it might be https://github.com/vitejs/vite/issues/1234
← escape &#123; properly
← run it again
← fix the issue 3 users reported
← No arregles el #50
← ¿De qué trata el #77?
← usa la opción #2
← comme pour #17
← Ne corrige pas #50
← Wie bei #17, bitte
← #50 bitte nicht beheben
← Was ist mit #77?
← как в #17
← не трогай #50
← #17と同じように修正して
← #50は直さないで
← 参考 #17 的做法
← 不要修复 #50
← #77 是什么问题？
← #17 처럼 수정해줘
`;

const MIXED = table`
#482 ← alright, time to tackle #482. start with the migration
#90 ← hey could you dig into #90, customers keep hitting it
#1204 ← Please get #1204 fixed
#37 ← I've assigned you #37. Go ahead.
#615 ← new task - #615
#615 ← after that, fix #615
#73 ← Let's knock out issue #73 real quick
#73 ← would you mind looking into #73?
#250 ← Resolve GH issue #250 and push to a new branch
#250 ← Implement the changes from #250
#18 ← add dark mode as described in #18
#18 ← tests pass, so go ahead and start on #18
WEB-301 ← ticket WEB-301 next pls
WEB-301 ← Finish WEB-301. Don't push.
DATA-12 ← can u do DATA-12
#99 ← Here's the bug: https://github.com/acme/shop/issues/99 - find the cause and fix it
#99 ← investigate https://github.com/acme/shop/issues/99 and propose a fix
#410 ← fix the flaky checkout test from issue #410
#410 ← Work on #410. If the tests fail, tell me.
#410 ← You are a senior engineer. Fix issue #410 in this repository. Keep the diff small.
#31 #32 ← handle #31 + #32 in one PR
#61 ← drop #60, it's a dupe. take #61
#52 ← Ahora soluciona el issue #52
#52 ← Schau dir bitte #52 an und behebe es
#52 ← Implémente le ticket #52
#52 ← 次は #52 を実装してください
#52 ← 帮我解决 issue #52
#52 ← почини баг #52 пожалуйста
#145 ← #145 is still broken, fix it
#145 ← pick #145 back up
← [Image #2] now the icon is blurry
← number #3 from your list
← ok fix #2 and #4 from the list above, skip the rest
← go with #1, it's simpler
← set the divider to #ddd and the label to #777
← switch to #222 for the sidebar
← it worked before #301
← revert the part that came from #301
← copy the approach in PR #288
← did #288 get merged?
← can you tell me what #288 changed?
← can you check if Bob finished WEB-77
← put WEB-77 in the commit title
← let's not do #44 today
← hold off on #44
← I'm going to fix #44 in another terminal
← we need to fix #44 eventually but not now
← open an issue like #44 for the footer
← FAIL cart.test.ts > total #2⏎  expected 3 to be 4
← goroutine #17 [running]:⏎main.handle(0x1)
← Step #4 - "build": error: exit 1⏎please fix
← the customer wrote: "please fix #5531, my order never came"
← CHANGELOG says⏎- Fix #12: rounding⏎- Fix #14: footer⏎is that accurate?
← Take #2: try again with the other library
← post it in #123-releases
← upgrade to ES-2022 and handle HTTP-429
← así como en el #17
← Ist #77 schon behoben?
← #77 は終わった？
← 第 #2 个方案
`;

export const PROMPTS = [...REQUESTS, ...OTHERS, ...MIXED];

/** Written after the rules, and never used to tune them. */
export const UNSEEN_PROMPTS = table`
#774 ← could you get started on #774 while I'm at lunch
#26 ← issue #26 — please implement, with tests
#26 ← implement issue 26 and open a draft PR
#1380 ← look at #1380 and tell me when it's fixed
#1380 ← Fix bug #1380 (null pointer on logout)
#95 ← great. now let's move to #95
#95 ← I want you to work on #95 in a new worktree
#95 ← go fix #95
#207 ← please take issue #207 from start to finish
#207 ← Solve #207 without adding dependencies
#207 ← there's a crash on startup, it's filed as #207. can you sort it out?
#48 ← time for #48
#48 ← finish off #48 and commit
#48 ← Let's continue working on #48
API-640 ← Please complete API-640.
API-640 ← API-640: add pagination to /orders
CORE-19 ← start CORE-19, branch off develop
CORE-19 ← review and fix CORE-19
#310 ← pls fix https://github.com/acme/shop/issues/310 thx
#310 ← gh issue view 310, then fix #310
#81 #82 #83 ← fix these three: #81, #82, #83
#86 ← #85 was a false alarm. Investigate #86.
#86 ← Implement #86 following the pattern of #40
#57 ← Puedes arreglar el bug #57?
#57 ← Bitte Issue #57 umsetzen
#57 ← corrige o problema #57 por favor
#57 ← #57 を修正して、テストも追加して
#57 ← 请实现 #57
#57 ← сделай задачу #57
#57 ← 이슈 #57 해결해 주세요
← [Image #4] closer, but the padding is off
← the second one, #2
← do #3 first and then #1
← implement option #2 but without the cache
← make the hover state #555 and the rest #888
← same bug as #120?
← this is the leftover from #120, just delete it
← check that the fix for #120 is still in place
← how did we solve #120
← was API-12 ever deployed
← add a link to #120 in the README
← write release notes for #118, #119 and #120
← don't bother with #66
← please don't start #66 until I say so
← Maria will fix #66
← #66 is blocked on design
← remind me to look at #66
← should I take #66 or will you?
← merge it, the title should be Fix #42 rounding
← #5 [internal] load metadata for docker.io/library/node:20
← Thread #2 crashed⏎#0 objc_msgSend + 16⏎can you fix it?
← npm WARN deprecated, see https://github.com/request/request/issues/3142⏎get rid of this warning
← * 9f2c1ab (HEAD) Fix #70⏎* 77e01cd Resolve #69⏎squash these
← retry job #9921
← fix lint rule E-501
← fix table #12 in the report
← fais pareil que dans #120
← #66 machen wir später
← а что с #120?
← #120 と同じ問題です
`;
