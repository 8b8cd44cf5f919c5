# What the signals count in English, and in every language. `*` leaves an end of a phrase open, `^` ties it to the start
# of a clause (or to a `lead_in`), and `$` to the end. `common` words only help to tell the language.
version: 1
settings:
  prefilter:
    words:
      any:
        action: >-
          git, npm, pnpm, pip, pytest, kubectl, sudo, ssh, grep, curl, readme, localhost, traceback, jira, slack, github
        software: >-
          api, app, apps, auth, backend, branch, bug, build, cache, ci, cli, cluster, commit, commits, config*,
          container*, cpu, cron*, csv, dashboard*, db, deploy*, diff, docker*, endpoint*, env, *file, frontend, gateway,
          json, kafka, lint*, log, login, logs, middleware, modul*, nginx, pdf, pipeline*, pod, pods, postgres*, pr,
          prod, redis, repo, reposit*, script, server*, staging, test, tests, timeout*, token*, url, webhook*, yaml
        live: bitcoin, btc, email*, e mail*, gmail, whatsapp, twitter, youtube, spotify, uber, playlist*, online
      en:
        common: >-
          a, an, and, are, at, be, for, have, i, in, is, it, me, not, of, on, that, the, to, was, what, with,
          function of, role of, the same, a class, my own, from here, come from, next to, prices and, i have a,
          we have a, the following, tell me, tell us, say something, ask me, try to
        lead_in: >-
          please, and, then, also, now, just, so, but, hey, ok, can you, could you, would you, will you, let's, help me,
          tell me, know, want to, need to, like to, you to, you should, explain, me know
        # Signs of chat
        courtesy: >-
          hi, hello, hey, hiya, howdy, yo, greetings, good morning, good afternoon, good evening, good night, good day,
          good job, great job, well done, thank you, thanks, thx, cheers, bye, goodbye, farewell, see you, see ya,
          take care, talk to you, talk soon, nice to meet you, how are you, how have you been, how's it going,
          how is it going, how are things, how's life, how was your day, what's up, have a nice day, sorry, lol, haha,
          hahaha, hi there, hey there, hello there, you today, you doing, you later, so much, very much, a lot,
          my friend, buddy, for your help, for the help
        social: >-
          you, your, yours, yourself, ya, thanks, appreciate*, ^that was, ^what a, ^wow, ^oh, ^ugh, ^i'm so,
          ^i'm feeling, ^i feel, ^i wish, ^i hope, ^i always, ^i never, ^i usually, ^i miss, ^i don't understand,
          ^i don't get, ^happy, ^merry, congrat*, thank you, are you, you are, you're, ^i'm very, ^i am very, ^i am so,
          ^i'm really, ^i am really, ^enjoy, ^welcome, ^that's so, ^that's a, ^that's very, ^that's really, ^that is so,
          ^have a good, ^have a great, ^have a nice
        feeling: >-
          i love, i hate, dislike, i enjoy, i prefer, i don't like, i really like, i can't stand, i avoid, bored,
          lonely, sad, happy$, tired, exhausted, sleepy, anxious, nervous, stressed, depressed, angry, upset, excited,
          grateful, funny, hilarious, laugh, hug, marry, friends$, your favorite, your favourite, your opinion,
          your name, about yourself, do you think, do you like, do you believe, do you ever, are you a, are you an,
          who are you, made you, how old are you, confused, scared, worried, proud, awesome, amazing, stupid, you like,
          you feel, how you are, are you from, your hobb*, your life, can you sing, can you dance, i really love,
          i absolutely, not a fan, afraid of, frustrated, miserable, thrilled, jealous, do you dream, do you sleep,
          are you real, are you human, are you alive, you're welcome
        craft: >-
          joke*, riddle*, pun, puns, trivia, fun fact*, interesting fact*, a fact, facts about, fact about,
          something funny, something interesting, something cool, poem*, haiku*, limerick*, sonnet*, a story,
          short story, bedtime story, fictional, essay, slogan*, tagline*, a speech, a toast, a letter, cover letter,
          a dialogue, witty, persuasive, synonym*, antonym*, rhyme*, gramma*, sentence, sentences, paragraph*,
          the phrase, idiom*, proverb*, ^translate, rephrase, paraphrase, proofread, reword, ^rewrite, ^brainstorm,
          come up with, ^make up, names for, pretend, roleplay, role play, ^imagine, act as, the role of, persona,
          in the style of, like i'm, simple terms, analogy, metaphor*, what if, what would happen, suppose,
          hypothetical*, ^prove, ^solve, how do you say, how do you spell, square root, the probability, equation*,
          integer*, triangle, theorem, remainder, true or false, reasoning, recursion, time complexity,
          the following text, the following passage, the following question*, the following statement*, ^given the,
          ^given a, the given, a novel, prologue, a plot, a scenario, a lesson plan, an outline, a blog post, ^draft a,
          ^compose, a formal, polite*, a function to, a function that, a program to, a program that, binary tree,
          linked list, summarize the following, classify the, ^correct the, ^estimate how, explain your answer,
          justify your, the word$, does the word, another word, ^write a recipe, a recipe for, ^invent, ^create a story,
          a character, a metaphor, a tweet about, a song about, a rap, an analogy, in one sentence, in a sentence,
          in your own words, words or less, multiple choice, ^fill in the blank*
        knowledge: >-
          ^explain, ^describe, ^define, ^discuss, ^teach me, ^how does, ^how should, ^how would, ^what is a, ^what's a,
          ^what is an, ^what are some, ^what causes, ^what makes, ^what happens, ^who was, ^who invented,
          ^who discovered, ^who painted, ^is it true, ^is it safe, ^is it bad, ^is it normal, ^is it ok*, ^is it better,
          difference between, differences between, pros and cons, benefits of, advantages, disadvantages, effect of,
          effects of, impact of, causes of, symptoms of, risks of, significance of, importance of, origin of,
          origins of, principle*, concept*, basics of, capital of, characteristics, consequences, implications,
          history of, meaning of, definition of, example of, examples of, mean$, stand for, tips, advice, strategies,
          techniques, ideas for, ways to, best way, good way, factors, in general, typical*, usually, in the world,
          the main, the key, the major, the primary, the basic, most important, most common, most effective,
          the purpose of, the process of, relationship between, ^is it legal, ^is it rude, ^is it healthy, ^how do you,
          ^how can i improve, ^how can i prevent, ^how can i avoid, ^how can i learn, ^how can i become,
          ^how can i keep, ^how do i prevent, ^how do i keep, ^how do i make, ^how long should, ^how long can,
          ^how long does, ^how often should, ^what should i do, ^what steps, ^how can one, ^how can we, ^why do people,
          to bake, take to cook, symbolize, ^summarize the main, ^outline, ^list some, ^list three, ^list five,
          ^name three, ^give an example, ^what role, ^in what way*, ^what's it like, ^how come, ^is it worth,
          ^should i learn, the largest, the smallest, the tallest, the oldest, ^how can i help, ^how can i be,
          ^how can i deal, ^how can i reduce, ^how can i stop, ^how do i deal, ^how do i improve
        question: >-
          ^why, ^what is, ^what's, ^what are, ^what was, ^what were, ^what does, ^what do, ^what can, ^what should,
          ^what would, ^what might, ^what kind*, ^what type*, ^when was, ^when did, ^when do, ^when should, ^where do,
          ^where would, ^where might, ^how often, ^how did, ^how has, ^how might, ^how could, ^should i, ^can a,
          ^does a, ^do all, ^tell me about, ^tell me more about, ^name a, ^name some, ^how can, ^how do, ^how to,
          ^who wrote, ^which is, ^which of, ^how many times, ^how many are, ^how far are, ^what could, ^what year,
          ^what country, what$, ^where is a, ^is a, ^are all, ^compare the
        # Signs of work
        request: >-
          can you, could you, would you, will you, can u, you to, you should, you can, you may, you must, you need,
          do you know, are you able, are you done, are you finished, did you, have you, do you have a, do you see,
          please, yes, yeah, yep, ok, okay, sure, i need, i want, i would, i'd, like to, tool, tools, access,
          do you mind, do you think you, you forgot, you missed, you broke, connected, is there a way, any way,
          not that, the other
        action: >-
          ^run, ^execute, ^install, ^deploy, ^commit, ^push, ^pull, ^merge, ^revert, ^ship, ^bump, ^fix, ^debug,
          ^refactor, ^open, ^close, ^read my, ^read the, ^save, ^store, ^delete, ^remove, ^clear, ^rename, ^move, ^copy,
          ^download, ^upload, ^export, ^send, ^forward, ^email, ^message, ^ping, ^notify, ^call, ^post, ^publish,
          ^search, ^google, ^look, ^find me, ^fetch, ^retrieve, ^check, ^verify, ^confirm, ^book, ^reserve, ^buy, ^pay,
          ^transfer, ^schedule, ^reschedule, ^cancel, ^remind, remember, ^forget, ^wake, ^set, ^add, ^put, ^update,
          ^turn, ^switch, ^enable, ^disable, ^lock, ^play, ^pause, ^skip, ^start, ^stop, ^restart, go ahead, ^do it,
          ^apply, ^continue, ^track, ^locate, ^navigate, ^browse, ^print, ^edit, ^draw, ^tell, ^ask, ^reply, ^undo,
          ^redo, ^reformat, ^try, ^use the, help me find, ^take a look, ^guide me, ^text, ^order, ^change, ^note that,
          ^make a note, ^say thanks, ^say hi, ^display, ^count the, ^invoke, ^reorder
        software: >-
          code, codebase, project, workspace, *files, folder*, director*, function, functions, method, class, package*,
          library, scripts, builds, branches, patch, pull request*, error*, warning*, exception*, logging, service,
          application, database*, schema*, query, queries, caching, queue, worker*, handler*, parser, scheduler,
          component, dependenc*, migration*, compiler, architecture, implementation, implemented, logic, output,
          ticket*, issue, doc, docs, document, spreadsheet*, page, site, website, link, screenshot, attach*, disk, port,
          ports, variable*, flag, flags, setting, settings, hook*, release, ui, loop, request, requests, table, column*,
          row, rows, regex, authenticat*, authoriz*, routing, retry, retries, version*, import, imports, pagina*,
          billing, latency, null, undefined, command*, users, user, process running, processes, dev, setup, pinned,
          deprecated, changelog, checkout, signup, sign up, signed up, input, the plan, tokenizer, limiter, flow,
          entry point*, regression, refund*, ram, theme, push, renam*, plugin
        trouble: >-
          fail, fails, failing, failed, crash*, broken, broke, flaky, hangs, hanging, timing out, times out, not work*,
          't work*, slow, down$, stuck, empty, missing, wrong$, went wrong, throws, returning, bouncing, why did,
          why won't, why isn't, why doesn't, why didn't, why aren't, why is there, why are there, why is it,
          why does it, why was, twice, anymore, changed, handled, defined, stored, used for, is using, still not,
          is running, are running
        live: >-
          weather, forecast*, rain$, raining, to rain, it rain, snowing, it snow, umbrella, outside$, sunset, sunrise,
          news, headlines, price, prices, priced, cost of, cost$, worth, stock, stocks, shares, exchange rate*, traffic,
          flight, flights, hotel*, restaurant*, near, nearby, nearest, closest, around here, in my area, directions,
          get to, the score, scores, standings, won, winning, playing, showing, status, available, availability,
          what time, what day, the time, the date, time is it, calendar, agenda, meeting*, appointment*, reservation*,
          inbox, unread, reminder*, alarm*, timer*, to do list, todo, web, trending, reviews, rating*, people saying,
          balance$, my account, bill, bills, due, payment*, transaction*, delivery, open$, ceo, revenue, earnings,
          humid*, windy, sunny, cloudy, air quality, travel from, get home, route, subway, the bus, station, wait time,
          the wait, to eat at, a table, destination*, vacation, invoice*, order$, phone number, president of,
          time to go, busy, crowded, menu, serve, tickets, movies, in town, in stock, cheap*, spend, spent, owe,
          paycheck, credit card, shipped, arrive*, depart*, how far is, to rent, for sale
        time: >-
          today, tonight, tomorrow, yesterday, now, current, currently, latest, newest, recent, recently, upcoming,
          real time, so far, this week*, this month, this year, this morning, this afternoon, this evening, next,
          last week*, last month, last year, last night, last time, earlier, ago, monday, tuesday, wednesday, thursday,
          friday, saturday, sunday, january, february, march, april, june, july, august, september, october, november,
          december, 202*, 203*, pm, o'clock
        household: >-
          lights, the light, lamp*, thermostat*, temperature, heating, volume, sensor*, battery, door*, window*, blinds,
          kitchen, bedroom, living room, garage, tv, song, list, cold$, hot$, dark, loud, left$, on$, off$
        pointing: >-
          this, these, those, above, here, explain that, is that, does that, does it do, summarize it, translate it,
          rewrite it
        sources: >-
          articles, papers, studies, research, sources, data, dataset*, statistics, trends, recommend, recommendations,
          find, looking for, search*, plugin*, click, button, video, videos, image*, photo*, picture*, chart*, lyrics,
          places, ^show, ^get, ^list, details, information, info, company, companies, customer*, sales, report*, top,
          courses, jobs, events, interested in, suggest some, popular, audio, podcast*, tutorial*, watch, listen to,
          puzzle, keywords, opportunit*, provide me, element, invest*, market, i need, i want, i'd like, i would like,
          i wanna, assist*, provide, visit*, planning, id, parameter*, value of, using
        own: >-
          my, our, we, did i, have i, am i, do i have, i said, i told, you said, did you, about me, say about,
          said about
        definite: the
        subject: >-
          science, scientific*, physics, chemi*, biolog*, math*, geometr*, philosoph*, psycholog*, ethic*, moral*,
          religio*, myth*, histor*, ancient, century, empire, war, revolution, civilization*, cultur*, society,
          democra*, econom*, literature, literary, novel, author, poet*, art, artist, painting, theory, theories,
          evolution, species, animal*, mammal*, bird*, insect*, cats, dogs, plants, human, humans, brain, body, organ,
          cells, dna, disease*, vitamin*, healthy, diet, sleep, stress, exercise*, emotion*, relationship*, children,
          kids, someone, planet*, earth, universe, galax*, gravity, atom*, molecul*, quantum, ocean*, continent*,
          countries, language*, learn*, skill*, habit*, career, beginner*, famous, fridge, freezer, the human,
          the world, our planet, our lives, our society, our understanding, my life
