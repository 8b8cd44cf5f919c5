# Nine more languages. Each has a signal for pure small talk, and one for a request that a model answers unaided. The
# language's signs of work stand under `not`, so they are compiled only for a turn that sounds like chat in it.
# Words like "this" and "my" count only in a short turn: a long one tends to hold what they point at.
version: 1
signals:
  - id: es-small-talk
    when:
      starts: '(?:\W*(?:hola|buen[oa]s(?: dias| tardes| noches)?|(?:muchas )?gracias|adios|hasta (?:luego|pronto|manana)|que tal|como (?:estas?|te va)(?: hoy)?|encantad[oa]|mucho gusto|lo siento))++\W*\Z'
    weight: -8
    tests: [{input: 'Hola, ¿cómo estás?'}, {input: 'Hola, apaga la luz', matches: false}]
  - id: es-unaided
    when:
      match: |-
        (?x)\b(?:explica(?:me)?|que\ (?:es|son|significa)|por\ que\ (?!el\ |la\ |l[oa]s\ |no\ )\w+|como\ (?:funcionan?|se\ dice|te\ llamas|te\ sientes)|diferencias?\ entre|chiste|poema
        |un\ cuento|traduce|imagina|describe\ (?:una?|el|la|l[oa]s)|supon\w*|finge|ensayo|redacta|probabilidad|ecuacion|ventajas|quien\ (?:fue|invento)
        |eres|te\ gustan?|te\ (?:quiero|amo|odio)|tu\ (?:nombre|\w+\ favorit[oa])|anos\ tienes|crees|me\ siento
        |estoy\ (?:muy\ )?(?:triste|feliz|aburrid|cansad|content)\w*
        |^(?=.{,70}\Z).*\b(?:tus?(?=\ \w+\?)|ti|contigo|gracias|tienes|sientes|quieres|amigos?)|^\W*(?:soy|estoy|te|me\ (?:gusta|encanta|parece)|eso\ es))\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:mis?|nuestr\w+|est[eao]s?)|aqui
          |hoy|manana|ayer|ahora|actual\w*|ultim\w+|clima|que\ tiempo|precio|noticias|archivos?|ficheros?|carpeta
          |codigo|proyecto|repositorio|funcion|pruebas?|tests?|build|compila\w*|servidor|error\w*|falla\w*|no\ funciona|correo|envia\w*|manda\w*
          |busca\w*|muestra\w*|guarda\w*|ejecuta\w*|abre|lee|revisa|borra|arregla|anade|pon|enciende|apaga|recuerda\w*)\b
    weight: -2.5
    tests: [{input: '¿Qué es la entropía?'}, {input: '¿Por qué falla la compilación?', matches: false}]
  - id: pt-small-talk
    when:
      starts: '(?:\W*(?:ola|oi|bom dia|boa (?:tarde|noite)|(?:muito )?obrigad[oa]|valeu|tchau|adeus|ate (?:logo|mais|amanha)|tudo (?:bem|bom)|como (?:vai|voce esta)|prazer|desculp[ae]))++\W*\Z'
    weight: -8
    tests: [{input: 'Olá, tudo bem?'}, {input: 'Oi, liga a luz', matches: false}]
  - id: pt-unaided
    when:
      match: |-
        (?x)\b(?:explique|o\ que\ (?:e|sao|significa)|como\ se\ diz|diferencas?\ entre|piada|uma\ historia|traduza|imagine\ que|descreva|suponha|finja|redacao|probabilidade|equacao|vantagens|quem\ (?:foi|inventou)
        |voce\ (?:e|gosta|acha|ama|sente|dorme)
        |seu\ nome|anos\ voce|te\ (?:adoro|odeio)|estou\ (?:muito\ )?(?:triste|feliz|entediad|cansad)\w*
        |^(?=.{,70}\Z).*\b(?:(?:voce|vc)(?!\ (?:pode|poderia|consegue))|obrigad[oa]|amigos?)|^(?:eu\ )?(?:sou|estou|gosto|adoro|te))\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:meus?|minhas?|noss[oa]s?|[dn]?es[st][ea]s?|is[st]o)|aqui
          |hoje|amanha|ontem|agora|atual\w*|ultim\w+|clima|previsao|preco|noticias
          |arquivos?|ficheiros?|pasta|codigo|projeto|repositorio|funcao|testes?|build|servidor|erros?|falha\w*|nao\ funciona|envi[ae]\w*|mand[ae]
          |bus(?:ca|que)|pesquis[ae]|salv[ae]|execut[ae]|abr[ae]|leia|verifi\w+|apag\w+|corri[gj]\w+|adicion[ae]|(?:des)?lig(?:a|ue)|lembr\w+)\b
    weight: -2.5
    tests: [{input: 'O que é a entropia?'}, {input: Explique este projeto, matches: false}]
  - id: fr-small-talk
    when:
      starts: '(?:\W*(?:bonjour|bonsoir|salut|coucou|merci(?: beaucoup| bien)?|au revoir|a (?:bientot|demain|plus)|bonne (?:nuit|journee|soiree)|(?:comment )?ca va|comment (?:vas.tu|allez.vous)|enchantee?|desolee?))++\W*\Z'
    weight: -8
    tests: [{input: 'Salut, ça va ?'}, {input: 'Salut, lance les tests', matches: false}]
  - id: fr-unaided
    when:
      match: |-
        (?x)\b(?:expliquez?|decri(?:s|vez)|qu'est-ce\ qu(?:e\ l|'un)\w*|c'est\ quoi|que\ signifie|pourquoi\ les|comment\ (?:fonctionne|dit-on|t'appelles)|differences?\ entre
        |blague|poeme|une\ histoire|tradui(?:s|sez)|redigez?|imaginez|imagine\ que|suppos(?:ons|ez)|incarnez?|le\ role\ d\w*|discutez|paragraphe|probabilite|equation|avantages|qui\ etait
        |es-tu|tu\ es|etes-vous|aimes-tu|tu\ aimes|je\ t'aime|ton\ nom|age\ as-tu
        |penses-tu|je\ (?:suis|me\ sens)\ (?:tres\ )?(?:triste|heureu|fatigue|seul|content)\w*
        |^(?=.{,70}\Z)(?!.*\b(?:peux|pouvez|pourr\w+|plait)\b).*\b(?:tu|toi|t'(?:es|as)|merci)|^(?:je\ suis|j'(?:aime|adore)|je\ (?:te|deteste)))\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:mon|ma|mes|notre|nos|(?<!-)ce|cet|cette|ces|ceci|maintenant|dernier\w*)|ici
          |aujourd'hui|demain|hier|actuel\w*|meteo|prix|actualites
          |fichiers?|dossier|code|projet|depot|fonction|tests?|build|serveur|erreurs?|echou\w+|plante|(?:marche|fonctionne)\ pas|envo[iy]\w+|(?:re)?cherche\w*
          |enregistre\w*|lance\w*|execute\w*|ouvr\w+|verifie\w*|supprime\w*|corrige\w*|ajoute\w*|allume\w*|etein\w+|rappelle\w*)\b
    weight: -2.5
    tests: [{input: "Qu'est-ce que l'entropie ?"}, {input: Explique ce fichier, matches: false}]
  - id: it-small-talk
    when:
      starts: '(?:\W*(?:ciao|salve|buon ?giorno|buona ?(?:sera|notte|giornata)|grazie(?: mille)?|arrivederci|a (?:presto|dopo|domani)|come (?:stai?|va)|piacere|scusa|mi dispiace))++\W*\Z'
    weight: -8
    tests: [{input: 'Ciao, come stai?'}, {input: 'Ciao, accendi la luce', matches: false}]
  - id: it-unaided
    when:
      match: |-
        (?x)\b(?:spiega(?:mi)?|cos'e|cosa\ (?:sono|significa|ne\ pensi)|come\ (?:funziona|si\ dice|ti\ chiami|ti\ senti)|differenz[ae]\ tra|barzelletta|poesia
        |una\ storia|traduci|immagina|descrivi|supponi\w*|fingi|saggio|probabilita|equazione|vantaggi|chi\ era
        |(?:chi|tu)\ sei|sei\ (?:un|una|molto|davvero)|ti\ (?:piace|piacciono|amo|odio|voglio\ bene)|tuo\ nome|anni\ hai|mi\ sento
        |sono\ (?:molto\ )?(?:triste|felice|stanc|annoiat)\w*
        |^(?=.{,70}\Z).*\b(?:ti|tuo|tua|tuoi|(?:secondo|di|con|a)\ te|hai|vuoi|grazie)|^(?:sei|sono|mi\ piace|adoro|odio))\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:mi[oae]|miei|nostr\w|quest\w|qui)
          |oggi|domani|ieri|adesso|ora|attual\w+|ultim\w|meteo|prezzo|notizie|file|cartella|codice|progetto
          |repository|funzione|test|build|server|error\w|fallisc\w+|non\ funziona|invia\w*|manda\w*|cerca|salva\w*|esegui|apri|leggi|controlla
          |elimina|correggi|aggiungi|imposta|accendi|spegni|ricorda\w*)\b
    weight: -2.5
    tests: [{input: "Che cos'è l'entropia?"}, {input: Spiegami questo progetto, matches: false}]
  - id: de-small-talk
    when:
      starts: '(?:\W*(?:hallo|servus|moin|guten (?:morgen|tag|abend)|gute nacht|danke(?: ?schon| dir| sehr)?|vielen dank|tschuss|auf wiedersehen|bis (?:bald|spater|morgen)|wie geht(?:.?s| es)(?: dir| ihnen)?|freut mich|tut mir leid))++\W*\Z'
    weight: -8
    tests: [{input: 'Hallo, wie geht es dir?'}, {input: 'Hallo, starte den Server', matches: false}]
  - id: de-unaided
    when:
      match: |-
        (?x)\b(?:erklaren?|erklar|erlautern?|beschreiben?|was\ (?:ist\ eine?|bedeutet|haltst\ du)|wie\ (?:funktionier(?:t|en)|sagt\ man|hei(?:ß|ss)t\ du)
        |unterschiede?\ zwischen|witz|gedicht|eine\ geschichte|ubersetzen?|stell\ dir\ vor|stellen\ sie\ sich\ vor|angenommen|verfassen?|die\ rolle|diskutieren?|aufsatz|absatz
        |wahrscheinlichkeit|gleichung|vorteile|wer\ war|bist\ du|du\ bist|(?:magst|liebst|glaubst)\ du
        |ich\ (?:liebe|mag|hasse)\ dich|dein\ name|deine?\ lieblings\w+|ich\ fuhle\ mich|ich\ bin\ (?:so\ |sehr\ )?(?:traurig|glucklich|mude|einsam)
        |^(?=.{,70}\Z)(?!.*\b(?:kannst|konntest|wurdest|bitte)\b).*\b(?:du|dich|dir|dein\w*|danke)|^(?:ich\ (?:bin|mag|liebe|hasse)|das\ (?:ist|war)))\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:mein\w*|unser\w*|diese\w*|hier|jetzt|letzte\w*)
          |heute|morgen|gestern|aktuell\w*|neueste\w*|wetter\w*|preis|nachrichten|\w*datei\w*|ordner|code
          |projekt|repository|funktion|tests?|build|server|fehl\w*|funktioniert\ .{0,30}nicht|termin\w*|sende\w*|schick\w*|such\w*|finde\w*|zeig\w*|spiel\w*|speicher\w*|starte|offne
          |lies|prufe?|losche?|behebe|schalte?|erinner\w+)\b
    weight: -2.5
    tests: [{input: Erkläre mir die Entropie}, {input: Erkläre diesen Fehler, matches: false}]
  - id: tr-small-talk
    when:
      starts: '(?:\W*(?:merhaba(?:lar)?|selam(?:lar)?|gunaydin|iyi (?:gunler|aksamlar|geceler|misin|yim)|(?:cok )?tesekkur(?:ler| ederim)|sag ?ol|gorusuruz|hosca ?kal|(?:sen |bugun )?nasilsin(?:iz)?|na?ber|ne haber|nasil gidiyor|memnun oldum|ozur dilerim))++\W*\Z'
    weight: -8
    tests: [{input: 'Merhaba, nasılsın?'}, {input: 'Nasılsın? Bugün hava nasıl?', matches: false}]
  - id: tr-unaided
    when:
      match: |-
        (?x)\b(?:acikla(?:r\ misin)?|anlat(?:ir\ misin)?|nedir|ne\ demek|nasil\ calisir|arasindaki\ fark\w*|fikra|saka|siir|hikaye|cevir|hayal\ et|varsayalim|olasilik\w*|denklem\w*|kimdir
        |kimsin|adin\ ne
        |kac\ yasindasin|sever\ misin|seni\ seviyorum|en\ sevdigin|(?:robot|insan|gercek)\ m[iu]s[iu]n|uzgunum|mutluyum|yorgunum|sikildim|sen|senin|seni|sence)\b
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:benim|bizim|bu|bunu|su)
          |burada\w*|bugun\w*|yarin\w*|dun|simdi|guncel|son|hava|saat|fiyat\w*|haber\w+|sicaklik\w*|dosya\w*|klasor\w*|kod\w*|proje\w*
          |depo\w*|fonksiyon\w*|test\w*|build|derleme\w*|sunucu\w*|hata\w*|basarisiz|calismiyor|takvim\w*|gonder\w*|ara|bul|kaydet|calistir|ac|oku|kontrol|sil
          |duzelt|ekle|kur|kapat|hatirlat\w*|durum\w*)\b
    weight: -2.5
    tests: [{input: 'Entropi nedir?'}, {input: Bu dosyayı açıkla, matches: false}]
  - id: ru-small-talk
    when:
      starts: '(?:\W*(?:привет|здравствуй(?:те)?|добр(?:ое утро|ый день|ый вечер)|спокойной ночи|(?:большое )?спасибо(?: большое)?|благодарю|пока|до свидания|как (?:дела|ты|поживаешь)|извини(?:те)?))++\W*\Z'
    weight: -8
    tests: [{input: 'Привет, как дела?'}, {input: 'Привет, включи свет', matches: false}]
  - id: ru-unaided
    when:
      match: |-
        (?x)\b(?:объясни|опиши|что\ такое|что\ (?:значит|означает)|как\ работа[ею]т|разница\ между|чем\ отлича|анекдот|шутк|стих|сказк|эссе|сочини|переведи
        |представь|предположим|докажи|вообрази|роль|обсуди|абзац|вероятност|уравнени|преимуществ|кто\ (?:такой|был)
        |кто\ ты|ты\ (?:кто|любишь|робот|человек)|тебя\ (?:зовут|люблю)|тебе\ (?:нравится|лет)|мне\ (?:грустно|скучно)|^(?=.{,70}\Z)(?!.*мож).*\b(?:ты|тебя|тебе|тво[йяеёи])\b)
      not:
        match: |-
          (?x)\b(?:\A(?=(?s:.{,120})\Z).*\b(?:мо[йяеёи]\w{0,2}\b|наш|эт(?:от|а|у|и|ом|ой)\b)|здесь
          |сегодня|завтра|вчера|сейчас|текущ|последн|погод|цен[аыу]\b|курс|новост|файл|папк|код|проект
          |репозитор|функци|тест|сборк|сервер|ошибк|пада|не\ работа|отправ|найди|поищи|сохрани|запусти|открой|прочитай|проверь|удали|исправь|добавь|вы?ключи|напомни)
    weight: -2.5
    tests: [{input: 'Что такое энтропия?'}, {input: Объясни эту ошибку, matches: false}]
  - id: zh-small-talk
    when:
      starts: '(?:\W*(?:[你您]好吗?|嗨|哈喽|早上好|早安|下午好|晚上好|晚安|[谢謝]{2}[你您]?|多谢|非常感谢|再[见見]|拜拜|最近怎么样|很高兴(?:认识|见到)你|对不起|辛苦了|哈哈+)[啊呀啦]?)++\W*\Z'
    weight: -8
    tests: [{input: 你好！}, {input: 你好，打开灯, matches: false}]
  - id: zh-unaided
    when:
      match: |-
        (?x)解[释釋]|什[么麼]是|是什么意思|原理|区别|笑话|首诗|个故事|作文|翻译|想象|假设|假如|扮演|证明|概率|优缺点|你(?:是|叫|几岁|多大|喜欢|爱|觉得|相信|真|很|太|好[^，,！!。\s])
        |你最喜欢|你的名字|我(?:爱你|喜欢你|讨厌你)|^我(?:很|好|有点|太|真|觉得|感觉|喜欢|是)|^(?=.{,20}\Z)(?!.*[帮请给把]|你[能可]).*[你您]|写一[首篇段]|描述|讨论|阐述|方程|整数|三角形|如何影响|好处
      not:
        match: |-
          (?x)\A(?=(?s:.{,40})\Z).*(?:我的|我们的|[这這那][个個段些里份]|现在|最近|查|找)|今天|明天|昨天|当前|目前|最新|天气|价格|股|新闻|文件|目录|代码|项目|仓库|函数|测试|构建|编译|服务|日志|接口|配置|报错|错误
          |失败|邮件|日程|会议|发送|发给|搜|查[询一看找]|帮我[查找]|看看|保存|运行|执行|打开|关闭|删除|修复|添加|设置|提醒|播放|部署
    weight: -2.5
    tests: [{input: 什么是熵？}, {input: 解释这个函数, matches: false}]
  - id: ja-small-talk
    when:
      starts: '(?:\W*(?:こんにちは|こんばんは|おはよう|おやすみ(?:なさい)?|(?:どうも)?ありがとう|さようなら|またね|はじめまして|お?元気|お疲れ様|ごめん(?:なさい)?|やあ)(?:ございま(?:す|した)|ですか?)?)++\W*\Z'
    weight: -8
    tests: [{input: こんにちは、お元気ですか？}, {input: こんにちは、電気をつけて, matches: false}]
  - id: ja-unaided
    when:
      match: |-
        (?x)説明して|述べ|論じ|方程式|整数|三角形|演じ|仮定|段落|利点|とは(?:何|なん|\?)|って何|仕組み|の違い|どういう意味|冗談|ジョーク|詩を|俳句|物語|翻訳|想像して|なりきって|証明|確率
        |君[はの]|好きですか|好きな|お名前|何歳|愛して|寂しい|悲しい|疲れた|嬉しい|大好き|ありがとう|あなた|^私は.{,15}(?:です|ました)\W*\Z|(?:だ|です)[よね]\W*\Z
      not:
        match: |-
          (?x)\A(?=(?s:.{,50})\Z).*(?:私の|僕の|うちの|[こそ][のれこ]|最近)|今日|明日|昨日|現在|最新|天気|価格|株|ニュース|ファイル|フォルダ|コード|プロジェクト|リポジトリ|関数|テスト|ビルド|サーバ|ログ|エラー
          |失敗|動かない|落ち|メール|予定|送|検索|調べ|探し|保存|実行|開い|確認|削除|修正|追加|設定|リマイン|再生|アラーム
    weight: -2.5
    tests: [{input: エントロピーとは何ですか？}, {input: この関数を説明して, matches: false}]
